#pragma once

#include <absl/container/btree_set.h>

#include <utility>

#include "dungeon/objects/object_table.h"

namespace realmkeep {

// The index of the object's timer that fires next, or -1. Timers of inert properties never fire.
int NextTimerOf(const ObjectRecord& record);

// Which object's timer is due next. The timers themselves are data in their objects; this holds
// one entry for each object that has any, so ties go by slot and survive save and load.
class TimerQueue {
 public:
  // Call Remove before an object's timers change, and Add afterwards.
  void Add(Slot slot, const ObjectRecord& record);
  void Remove(Slot slot, const ObjectRecord& record);

  Time next_due() const { return queue_.empty() ? kNever : queue_.begin()->first; }
  Slot next_slot() const { return queue_.begin()->second; }

 private:
  absl::btree_set<std::pair<Time, Slot>> queue_;
};

}  // namespace realmkeep
