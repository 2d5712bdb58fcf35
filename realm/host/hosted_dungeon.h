#pragma once

#include <memory>
#include <utility>

#include "dungeon/core.h"
#include "realm/directory/roster.h"
#include "realm/host/memory_share.h"
#include "realm/recorder/recorder.h"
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

  // Runs `work` as one activation. If that is being recorded, `describe(proto::Trigger&)` then says
  // what it was, so that Reenact can do the same.
  template <class Work, class Describe>
  void Activate(Work&& work, Describe describe) {
    const Time time = clock.Tick();
    if (recorder != nullptr) recorder->Begin(time);
    core.Activate(time, std::forward<Work>(work));
    if (recorder != nullptr) recorder->End(describe);
  }

  void FireTimer() {
    if (recorder != nullptr) recorder->Begin(now());
    core.FireTimer(now());
    if (recorder != nullptr)
      recorder->End([](proto::Trigger& trigger) { trigger.mutable_timer(); });
  }

  // For work that no Trigger describes. A recording says that `what` has run, and has its effects.
  template <class Work>
  void ActivateUnrecordable(std::string_view what, Work&& work) {
    core.Activate(clock.Tick(), std::forward<Work>(work));
    if (recorder != nullptr) recorder->AfterUnrecordable(what, /*is_notable=*/true);
  }

  // For work that is meant to change nothing, which a recording leaves out unless it does.
  template <class Work>
  void Observe(Work&& work) {
    core.Activate(clock.Tick(), std::forward<Work>(work));
    if (recorder != nullptr)
      recorder->AfterUnrecordable("a look at the dungeon", /*is_notable=*/false);
  }

  const std::shared_ptr<Port> port;
  // What its saved timers count from.
  const TimeBase time;
  TurnClock clock;
  DungeonCore core;
  MemoryShare memory;
  const std::shared_ptr<Gauges> gauges;
  // In a cluster, that of its stay on this node.
  const uint64_t epoch = 0;
  Phase phase = Phase::kNew;
  // Null unless it is being recorded, or has a flight recorder.
  std::unique_ptr<Recorder> recorder;
};

// A gauge has one writer, so it needs no atomic addition.
inline void Raise(std::atomic<uint64_t>& gauge, uint64_t amount = 1) {
  gauge.store(gauge.load(std::memory_order_relaxed) + amount, std::memory_order_relaxed);
}

}  // namespace realmkeep
