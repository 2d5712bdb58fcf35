#pragma once

#include <algorithm>

#include "task/clock.h"

namespace realmkeep {

// The time, as one actor sees it. Reading a clock costs as much as a small Task, so while Tasks
// are that small a few of them share a reading.
class TurnClock {
 public:
  explicit TurnClock(const Clock& clock) : clock_(clock) {}

  // The last reading.
  Time now() const { return now_; }

  Time Read() {
    shared_by_ = 0;
    return now_ = clock_.Now();
  }

  // A reading for the next Task.
  Time Tick() {
    if (++shared_by_ < stride_) return now_;
    const Time before = now_;
    stride_ = Read() - before < kSmall ? std::min(2 * stride_, kLongestStride) : 1;
    return now_;
  }

 private:
  static constexpr Duration kSmall{20};
  static constexpr int kLongestStride = 16;

  const Clock& clock_;
  Time now_;
  int stride_ = 1;
  int shared_by_ = 0;
};

}  // namespace realmkeep
