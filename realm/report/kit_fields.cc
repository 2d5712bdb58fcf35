#include "realm/report/kit_fields.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "proto/kit.pb.h"

namespace realmkeep {
namespace {

using Fields = std::map<std::string, proto::Value>;

// Those that proto/kit.proto calls kept. With no field, all of that property's.
constexpr std::pair<std::string_view, std::string_view> kKept[] = {{"Attributes", "computed"},
                                                                   {"Chase", "target"},
                                                                   {"Effects", "started"},
                                                                   {"Equipment", "worn"},
                                                                   {"Flee", "target"},
                                                                   {"Health", "dead"},
                                                                   {"Party", ""},
                                                                   {"Spawner", "offspring"},
                                                                   {"Spawner", "waiting"},
                                                                   {"Stack", "mixed"},
                                                                   {"Wear", "broken"}};

// Null unless the object has the kit's property with that state.
template <class State>
const State* KitState(const DungeonCore& core, Slot slot) {
  const PropertyType* type = core.catalog->types().FindByState(State::default_instance());
  if (type == nullptr || slot == kNoSlot) return nullptr;
  return static_cast<const State*>(core.table.StateOf(slot, *type));
}

// Of `points` and `max`, the one that is not written starts equal to the other.
template <class Gauge>
void AllowForGauge(const Gauge& gauge, const Gauge& base, Fields& fields) {
  const bool is_full = gauge.points() == gauge.max();
  if (!base.has_points() && is_full) {
    fields.erase("points");
    return;
  }
  if (!base.has_points()) fields["points"].set_integer(gauge.points());
  if (base.has_max()) return;
  fields["max"].set_integer(gauge.max());
  if (is_full) fields.erase("max");
}

void AllowForWearer(const DungeonCore& core, Slot item, const proto::Equippable& base,
                    Fields& fields) {
  const auto* equipment = KitState<proto::Equipment>(core, core.table[item].parent);
  if (equipment == nullptr) return;
  const std::string id = core.table.id(item).ToString();
  const bool is_worn = std::any_of(equipment->worn().begin(), equipment->worn().end(),
                                   [&](const auto& slot) { return slot.second == id; });
  fields["starts_equipped"].set_truth(is_worn);
  if (is_worn == base.starts_equipped()) fields.erase("starts_equipped");
}

}  // namespace

bool IsManagedByKit(const DungeonCore& core, Slot slot, const PropertyType& type) {
  if (type.name == "Obstacle" || type.name == "Opaque") {
    return KitState<proto::Door>(core, slot) != nullptr;
  }
  return type.origin == internal::Origin::kKit &&
         (type.name == "Chains" || type.name == "Cooldowns" || type.name == "Offspring");
}

bool IsOffspring(const DungeonCore& core, Slot slot) {
  const auto* offspring = KitState<proto::Offspring>(core, slot);
  if (offspring == nullptr || core.table[slot].parent != kNoSlot) return false;
  const Slot spawner = core.table.Find(ObjectId::Parse(offspring->spawner()).value_or(ObjectId()));
  const auto* state = KitState<proto::Spawner>(core, spawner);
  return state != nullptr &&
         std::ranges::count(state->offspring(), core.table.id(slot).ToString()) > 0;
}

void AllowForKit(const DungeonCore& core, Slot slot, const PropertyType& type, const Message& base,
                 Fields& fields) {
  if (type.name == "Graphic" && KitState<proto::Door>(core, slot) != nullptr) fields.erase("glyph");
  if (type.origin != internal::Origin::kKit) return;
  std::erase_if(fields, [&](const auto& field) {
    return std::ranges::any_of(kKept, [&](const auto& kept) {
      return kept.first == type.name && (kept.second.empty() || kept.second == field.first);
    });
  });
  if (type.name == "Health") {
    AllowForGauge(*KitState<proto::Health>(core, slot), static_cast<const proto::Health&>(base),
                  fields);
  } else if (type.name == "Wear") {
    AllowForGauge(*KitState<proto::Wear>(core, slot), static_cast<const proto::Wear&>(base),
                  fields);
  } else if (type.name == "Equippable") {
    AllowForWearer(core, slot, static_cast<const proto::Equippable&>(base), fields);
  }
}

}  // namespace realmkeep
