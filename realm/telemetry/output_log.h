#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>

#include "base/time.h"
#include "dungeon/border/border.h"

namespace realmkeep {

// Logs what scripts print, and their failures. Each line of a script has an allowance for the whole
// realm, so one that fails on every call in every dungeon neither floods the log nor hides another.
// Any thread may use it, and none waits.
class OutputLog {
 public:
  void Write(std::string_view dungeon, const Output& output, Time now);

 private:
  struct Allowance {
    std::atomic<Time> renewed_at = Time::min();
    std::atomic<uint64_t> asked = 0;
  };

  // By a hash of the script's file and line. The few that collide share one.
  std::array<Allowance, 4096> allowances_;
};

}  // namespace realmkeep
