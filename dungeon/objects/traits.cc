#include "dungeon/objects/traits.h"

#include <algorithm>

#include "dungeon/objects/character.h"

namespace realmkeep {

bool IsTraced(ObjectId id, std::span<const PropertyState> properties) {
  return IsCharacter(id) || std::ranges::any_of(properties, [](const PropertyState& property) {
           return property.state != nullptr && property.type->traits.traced;
         });
}

std::string_view LabelOf(const ObjectTable& table, Slot slot) {
  for (const PropertyState& property : table.PropertiesOf(slot)) {
    const auto label = property.type->traits.label;
    if (property.state == nullptr || label == nullptr) continue;
    if (const std::string_view text = label(*property.state); !text.empty()) return text;
  }
  return table.PrototypeOf(slot).name;
}

bool StandsFirm(const ObjectTable& table, Slot slot) {
  return !IsCharacter(table.id(slot)) && StandsFirm(table.ShapeOf(slot));
}

bool StandsFirm(std::span<const PropertyState> properties) {
  bool gives_way = false;
  for (const PropertyState& property : properties) {
    if (property.state == nullptr) continue;
    if (property.type->traits.walls_off) return true;
    gives_way |= property.type->traits.gives_way;
  }
  return !gives_way;
}

size_t RoomIn(const ObjectTable& table, Slot slot) {
  size_t room = limits::kMaxParcelsPerBatch;
  for (const PropertyState& property : table.PropertiesOf(slot)) {
    const auto capacity = property.type->traits.capacity;
    if (property.state == nullptr || capacity == nullptr) continue;
    size_t left = capacity(*property.state);
    for (Slot child = table[slot].first_child; child != kNoSlot && left > 0;
         child = table[child].next)
      --left;
    room = std::min(room, left);
  }
  return room;
}

bool IsMixed(const ObjectTable& table, Slot slot) {
  return std::ranges::any_of(table.PropertiesOf(slot), [](const PropertyState& property) {
    const auto is_mixed = property.type->traits.is_mixed;
    return property.state != nullptr && is_mixed != nullptr && is_mixed(*property.state);
  });
}

}  // namespace realmkeep
