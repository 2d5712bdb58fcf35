#pragma once

#include <utility>

#include "dungeon/core.h"
#include "realm/telemetry/telemetry.h"

namespace realmkeep {

// Adds one dungeon's costs to the realm's. It belongs to that dungeon's thread.
class Meter {
 public:
  // Short turns are reported in batches, or busy dungeons would fight over one cache line.
  void OnTurn(Duration taken, const DungeonCore& core, Telemetry& out) {
    if (taken >= kShort) {
      out.turn_time.Add(taken);
    } else if (short_total_ += taken; ++short_turns_ == kBatch) {
      out.turn_time.Add(std::exchange(short_total_, {}) / kBatch, std::exchange(short_turns_, 0));
    }
    if (core.script_calls == calls_) return;
    out.script_calls += core.script_calls - calls_;
    out.script_steps += core.script_steps - steps_;
    out.script_failures += core.script_failures - failures_;
    calls_ = core.script_calls;
    steps_ = core.script_steps;
    failures_ = core.script_failures;
  }

 private:
  static constexpr Duration kShort{100};
  static constexpr int kBatch = 16;

  int short_turns_ = 0;
  Duration short_total_{};
  uint64_t calls_ = 0;
  uint64_t steps_ = 0;
  uint64_t failures_ = 0;
};

}  // namespace realmkeep
