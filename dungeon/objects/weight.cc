#include "dungeon/objects/weight.h"

#include <algorithm>
#include <vector>

namespace realmkeep {
namespace {

// A message takes about so much more in memory than when it is serialized.
constexpr size_t kBytesPerMessage = 128;

}  // namespace

// Objects that share a state share its overhead. Its contents count for each, as each is saved with
// them, and has its own once it travels.
size_t WeighState(const ObjectTable& table, Slot slot) {
  const OwnStatePtr& own = table[slot].own;
  if (own == nullptr) return 0;
  size_t overhead = sizeof(OwnState) + own->properties.size() * sizeof(PropertyState);
  size_t contents = 0;
  for (const PropertyState& property : own->properties) {
    if (property.own == nullptr) continue;
    overhead += kBytesPerMessage;
    contents += property.own->ByteSizeLong();
  }
  for (const Timer& timer : own->timers) contents += sizeof timer + timer.name.size();
  if (own->stores != nullptr) {
    for (const auto& [name, store] : *own->stores) contents += store.bytes();
  }
  return overhead / own.holders() + contents;
}

Weight Weigh(const ObjectTable& table) {
  Weight weight;
  std::vector<size_t> by_prototype(table.catalog().size());
  for (Slot slot = 0; slot < table.slot_count(); ++slot) {
    if (!table.live(slot)) continue;
    const size_t bytes = WeighState(table, slot);
    weight.state_bytes += bytes;
    by_prototype[table[slot].prototype] += kBytesPerObject + bytes;
  }
  weight.heaviest =
      table.catalog()[std::ranges::max_element(by_prototype) - by_prototype.begin()].name;
  return weight;
}

}  // namespace realmkeep
