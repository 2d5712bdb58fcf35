#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>

#include <utility>

#include "dungeon/objects/object_table.h"

namespace realmkeep {

// The index of the object's timer that fires next, or -1. Stalled timers do not fire, nor do
// those of inert properties.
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

  // How many stalled timers each object has that has any, and how many that makes.
  const absl::btree_map<Slot, int>& stalled() const { return stalled_; }
  size_t stalled_count() const { return stalled_count_; }
  // Whether those may have changed since the last call.
  bool TakeStalledChanged() { return std::exchange(stalled_changed_, false); }

 private:
  void AddStalled(Slot slot, int count);
  void RemoveStalled(Slot slot);

  absl::btree_set<std::pair<Time, Slot>> queue_;
  absl::btree_map<Slot, int> stalled_;
  size_t stalled_count_ = 0;
  bool stalled_changed_ = true;
};

}  // namespace realmkeep
