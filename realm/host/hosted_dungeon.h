#pragma once

#include <memory>
#include <utility>

#include "dungeon/core.h"
#include "realm/directory/roster.h"
#include "task/turn_clock.h"

namespace realmkeep {

// What the parts of one DungeonRunner share. It belongs to that dungeon's thread.
struct HostedDungeon {
  enum class Phase : uint8_t {
    kNew,
    kPlaying,
    // Stopping, and sending its visitors away first.
    kEvicting,
    kStopping,
    kQuitting,
  };

  DungeonId id() const { return port->id(); }
  Time now() const { return clock.now(); }
  bool in_play() const { return phase == Phase::kPlaying; }
  bool is_stopping() const { return phase == Phase::kEvicting || phase == Phase::kStopping; }

  template <class Work>
  void Activate(Work&& work) {
    core.Activate(clock.Tick(), std::forward<Work>(work));
  }

  const std::shared_ptr<Port> port;
  // What its saved timers count from.
  const TimeBase time;
  TurnClock clock;
  DungeonCore core;
  const std::shared_ptr<Gauges> gauges;
  // In a cluster, that of its stay on this node.
  const uint64_t epoch = 0;
  Phase phase = Phase::kNew;
};

// A gauge has one writer, so it needs no atomic addition.
inline void Raise(std::atomic<uint64_t>& gauge, uint64_t amount = 1) {
  gauge.store(gauge.load(std::memory_order_relaxed) + amount, std::memory_order_relaxed);
}

}  // namespace realmkeep
