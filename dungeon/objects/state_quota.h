#pragma once

#include <cstddef>

#include "base/time.h"
#include "dungeon/objects/object_table.h"

namespace realmkeep {

// Bounds what a dungeon's objects hold in fields and timers of their own. An exact account would
// tax every write and removal, so it adds up growth alone, and counts the dungeon only when that
// might have reached the limit.
class StateQuota {
 public:
  // Near the limit, a count may be this old.
  static constexpr Duration kRecountPause = std::chrono::seconds(1);

  StateQuota(const ObjectTable& table, size_t most_bytes)
      : table_(table), most_bytes_(most_bytes) {}

  // Whether there is room for so much more. If there is, it counts as taken.
  bool Take(size_t bytes, Time now) {
    if (bytes > room_) Recount(now);
    if (bytes > room_) return false;
    room_ -= bytes;
    return true;
  }

 private:
  void Recount(Time now);

  const ObjectTable& table_;
  const size_t most_bytes_;
  size_t room_ = 0;
  Time next_count_ = Time::min();
};

}  // namespace realmkeep
