#pragma once

#include <absl/status/status.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "base/memory_budget.h"
#include "dungeon/core.h"

namespace realmkeep {

// One dungeon's part in its node's MemoryBudget. An exact account would tax every write, so it adds
// up growth, and weighs the dungeon anew only once much may have changed. It belongs to the
// dungeon's thread.
//
// When the budget is spent, each dungeon may still grow by an allowance. So those that keep growing
// are stopped, and the others play on. Travel neither uses the allowance nor restores it, so it is
// always the dungeon that makes things that is stopped.
class MemoryShare {
 public:
  // `base_bytes` is what it takes with no objects.
  MemoryShare(DungeonCore& core, MemoryBudget& budget, size_t base_bytes)
      : core_(core), budget_(budget), claim_(budget), base_bytes_(base_bytes) {}

  // See Border::TakeMemory.
  absl::Status Take(size_t bytes, Time now);

  // For a dungeon that has just been built or loaded.
  void Recount(Time now);

  // Every change shows in a commit: also arrivals, and what native code writes.
  void OnCommit(size_t bytes) { committed_ += bytes; }

  // See Border::NoteArrival.
  void OnArrival(Slot root);
  void OnDeparture(Slot root);

  // Call it at the end of each turn. It says when to call it again, even without one.
  Time Tend(Time now);

 private:
  size_t held() const;
  bool is_far_out() const;
  void Report();
  absl::Status Refuse(Time now);

  DungeonCore& core_;
  MemoryBudget& budget_;
  MemoryBudget::Claim claim_;
  const size_t base_bytes_;
  // As of the last count, and what has been taken and committed since.
  size_t counted_objects_ = 0;
  size_t state_bytes_ = 0;
  size_t taken_ = 0;
  size_t committed_ = 0;
  std::string heaviest_;
  Time counted_at_;

  // What it may hold, while the budget is spent.
  std::optional<int64_t> ceiling_;
  Time next_warning_ = Time::min();
};

}  // namespace realmkeep
