#include "dungeon/ghost/portraits.h"

#include "proto/serialized.h"

namespace realmkeep::ghost {
namespace {

// All are dropped after so many, or those of objects that are gone or out of view would pile up.
constexpr size_t kMostBytesPainted = size_t{1} << 20;

}  // namespace

std::string_view Portraits::Of(Slot slot, Mask mask, bool owned) {
  mask &= ~(kWhole | kPlace);
  if (mask == 0) return {};
  if (bytes_painted_ > kMostBytesPainted) {
    by_slot_.clear();
    bytes_painted_ = 0;
  }
  const uint32_t generation = table_.generation(slot);
  auto& portraits = by_slot_[slot];
  if (!portraits.empty() && portraits.front().generation != generation) portraits.clear();
  for (const Portrait& portrait : portraits) {
    if (portrait.mask == mask && portrait.owned == owned) return portrait.bytes;
  }
  protocol::Ghost ghost;
  field_filter_.Paint(table_.PropertiesOf(slot), mask, owned, *ghost.mutable_properties());
  portraits.push_back({generation, mask, owned, Serialized(ghost)});
  bytes_painted_ += sizeof(Portrait) + portraits.back().bytes.size();
  return portraits.back().bytes;
}

}  // namespace realmkeep::ghost
