#pragma once

#include <atomic>
#include <cstdint>

#include "base/histogram.h"
#include "realm/feed.h"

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

// All that a realm shows its operator, and that play never reads. Any thread may use it, and none
// waits.
struct Telemetry {
  // In this order, an event that passes meanwhile is counted once.
  BridgeCounts CountBridge() const {
    const uint64_t gone = sent, dropped = events.dropped(), emitted = events.pushed();
    return {emitted,  gone,     dropped,      emitted - gone - dropped,
            received, connects, write_errors, connected};
  }

  // For the bridge, and for the keeper of traces.
  Feed events;
  Feed traces;
  // Taken from their feed, and refused by their file.
  std::atomic<uint64_t> traces_unwritten = 0;

  Histogram turn_time;
  std::atomic<uint64_t> script_calls = 0;
  std::atomic<uint64_t> script_steps = 0;
  std::atomic<uint64_t> script_failures = 0;

  // The gateway writes these.
  std::atomic<int64_t> connections = 0;
  std::atomic<int64_t> players = 0;

  // And the bridge these.
  std::atomic<uint64_t> sent = 0;
  std::atomic<uint64_t> received = 0;
  std::atomic<uint64_t> connects = 0;
  std::atomic<uint64_t> write_errors = 0;
  std::atomic<bool> connected = false;
};

}  // namespace realmkeep
