#include "dungeon/objects/weight.h"

#include <algorithm>
#include <vector>

namespace realmkeep {
namespace {

// A message takes about so much more in memory than when it is serialized.
constexpr size_t kBytesPerMessage = 128;

size_t BytesOf(const OwnState& own) {
  size_t bytes = sizeof own + own.properties.size() * sizeof(PropertyState);
  for (const PropertyState& property : own.properties) {
    if (property.own != nullptr) bytes += kBytesPerMessage + property.own->ByteSizeLong();
  }
  for (const Timer& timer : own.timers) bytes += sizeof timer + timer.name.size();
  if (own.stores == nullptr) return bytes;
  for (const auto& [name, store] : *own.stores) bytes += store.bytes();
  return bytes;
}

}  // namespace

Weight Weigh(const ObjectTable& table) {
  Weight weight;
  std::vector<size_t> by_prototype(table.catalog().size());
  for (Slot slot = 0; slot < table.slot_count(); ++slot) {
    if (!table.live(slot)) continue;
    const OwnStatePtr& own = table[slot].own;
    const size_t bytes = own != nullptr ? BytesOf(*own.get()) / own.holders() : 0;
    weight.state_bytes += bytes;
    by_prototype[table[slot].prototype] += kBytesPerObject + bytes;
  }
  weight.heaviest =
      table.catalog()[std::ranges::max_element(by_prototype) - by_prototype.begin()].name;
  return weight;
}

}  // namespace realmkeep
