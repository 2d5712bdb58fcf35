#pragma once

#include <algorithm>
#include <cstdint>

#include "base/time.h"

namespace realmkeep {

// Allows something once in each `gap` in the long run, and `burst` times at once after a rest.
class Pace {
 public:
  Pace(Duration gap, int64_t burst) : gap_(gap), burst_(burst) {}

  static Pace PerSecond(int64_t times) {
    return {Duration(std::chrono::seconds(1)) / times, times};
  }

  // When it is next allowed.
  Time next() const { return rested_at_ - gap_ * (burst_ - 1); }

  void Take(Time now) { Take(now, gap_); }
  // For one that counts as more or less than others.
  void Take(Time now, Duration gap) { rested_at_ = std::max(rested_at_, now) + gap; }

  Duration gap() const { return gap_; }

  // It is then as good as new.
  Time rested_at() const { return rested_at_; }

 private:
  Duration gap_;
  int64_t burst_;
  Time rested_at_{};
};

}  // namespace realmkeep
