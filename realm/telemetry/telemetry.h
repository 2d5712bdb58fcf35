#pragma once

#include <atomic>
#include <cstdint>

#include "base/histogram.h"
#include "realm/telemetry/feed.h"
#include "task/clock.h"

namespace realmkeep {

// What the bridge has done with the events. docs/bridge.md says what each count means.
struct BridgeCounts {
  uint64_t emitted = 0;
  uint64_t sent = 0;
  uint64_t dropped = 0;
  uint64_t depth = 0;
  uint64_t received = 0;
  uint64_t connects = 0;
  uint64_t write_errors = 0;
  bool connected = false;
};

// All that a node shows its operator, and that play never reads. Any thread may use it, and none
// waits.
struct Telemetry {
  Telemetry(const Clock& clock, bool reports_events, bool keeps_traces)
      : clock(clock), reports_events(reports_events), keeps_traces(keeps_traces) {}

  int64_t UnixMs(Time when) const {
    return std::chrono::floor<Milliseconds>(when - unix_epoch).count();
  }

  // Gives the bridge an event, if there is a bridge.
  void Emit(Notice notice, std::string dungeon = {}) {
    if (reports_events) events.Push({UnixMs(clock.Now()), std::move(dungeon), std::move(notice)});
  }

  // In this order, an event that passes meanwhile is counted once.
  BridgeCounts CountBridge() const {
    const uint64_t gone = sent, dropped = events.dropped(), emitted = events.pushed();
    return {emitted,  gone,     dropped,      emitted - gone - dropped,
            received, connects, write_errors, connected};
  }

  const Clock& clock;
  const Time unix_epoch = clock.UnixEpoch();

  // For the bridge, and for the keeper of traces, and whether anyone reads each.
  const bool reports_events;
  const bool keeps_traces;
  Feed events;
  Feed traces;
  // Taken from their feed, and refused by their file.
  std::atomic<uint64_t> traces_unwritten = 0;

  // Born less destroyed, so that it stands still while objects travel.
  std::atomic<int64_t> objects = 0;
  std::atomic<int64_t> in_transit = 0;
  std::atomic<uint64_t> transfers = 0;

  Histogram timer_lateness;
  Histogram turn_time;
  std::atomic<uint64_t> script_calls = 0;
  std::atomic<uint64_t> script_steps = 0;
  std::atomic<uint64_t> script_failures = 0;

  // The gateway writes these.
  std::atomic<int64_t> connections = 0;
  std::atomic<int64_t> players = 0;

  // When the watchdog asked for a sign of life that the gateway has yet to give, or kNever.
  std::atomic<Time> gateway_asked = kNever;

  // The bridge writes these.
  std::atomic<uint64_t> sent = 0;
  std::atomic<uint64_t> received = 0;
  std::atomic<uint64_t> connects = 0;
  std::atomic<uint64_t> write_errors = 0;
  std::atomic<bool> connected = false;
};

}  // namespace realmkeep
