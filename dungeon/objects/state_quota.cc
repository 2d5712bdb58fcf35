#include "dungeon/objects/state_quota.h"

#include <algorithm>

namespace realmkeep {

void StateQuota::Recount(Time now) {
  if (now < next_count_) return;
  size_t held = 0;
  for (Slot slot = 0; slot < table_.slot_count(); ++slot) {
    const OwnState* own = table_[slot].own.get();
    if (own == nullptr || !table_.live(slot)) continue;
    for (const PropertyState& property : own->properties) {
      if (property.own != nullptr)
        held += property.own->ByteSizeLong() / table_[slot].own.holders();
    }
    for (const Timer& timer : own->timers) held += sizeof timer + timer.name.size();
    if (own->stores == nullptr) continue;
    for (const auto& [name, store] : *own->stores) held += store.bytes();
  }
  room_ = most_bytes_ - std::min(held, most_bytes_);
  // Near the limit, every write would count again.
  next_count_ = room_ < most_bytes_ / 16 ? now + kRecountPause : Time::min();
}

}  // namespace realmkeep
