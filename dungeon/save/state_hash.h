#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "dungeon/core.h"

namespace realmkeep {

// A hash of what handlers can read of a dungeon: its objects, with their order, fields, stores and
// timers, and its next random number and id. It does not depend on how the state came about, or on
// what is shared. docs/recording-format.md defines it. Use it between activations.
class StateHash {
 public:
  // Reads every object. Timers count from `time`.
  StateHash(const DungeonCore& core, const TimeBase& time);

  // Reads one slot again, and says whether it has changed.
  bool Refresh(Slot slot);
  // For when the catalog has changed.
  void RefreshAll();

  uint64_t value() const;

 private:
  uint64_t HashOf(Slot slot);
  void AddOwnState(Slot slot);
  void Add(uint64_t number);
  void Add(std::string_view bytes);

  const DungeonCore& core_;
  const TimeBase time_;
  // 0 for an empty slot.
  std::vector<uint64_t> by_slot_;
  uint64_t sum_ = 0;
  // Kept for their memory.
  std::string text_;
  std::string state_;
};

}  // namespace realmkeep
