#include "dungeon/script/state_quota.h"

#include <algorithm>

namespace realmkeep::script {

void StateQuota::Recount() {
  if (core_.now < next_count_) return;
  size_t held = 0;
  for (Slot slot = 0; slot < core_.table.slot_count(); ++slot) {
    if (!core_.table.live(slot) || core_.table[slot].own == nullptr) continue;
    for (const PropertyState& property : core_.table[slot].own->properties) {
      if (property.own != nullptr) held += property.own->ByteSizeLong();
    }
  }
  room_ = limits::kMaxScriptStateBytes - std::min(held, limits::kMaxScriptStateBytes);
  // Near the limit, every write would count again.
  const bool tight = room_ < limits::kMaxScriptStateBytes / 16;
  next_count_ = tight ? core_.now + std::chrono::seconds(1) : Time::min();
}

}  // namespace realmkeep::script
