#pragma once

// Travellers with nested inventories that never rest, on real threads and a real store.

#include <cstdint>

#include "base/histogram.h"
#include "realm/trial/rig.h"

namespace realmkeep::trial {

struct CourierOptions {
  int dungeons = 64;
  int travellers = 1000;
  // 0 for a thread for each dungeon.
  int workers = 0;
  Duration duration = std::chrono::seconds(10);
  // Whether they swap things with the ground wherever they arrive, and saved cuts are audited while
  // they do. Without, the run measures transfers alone.
  bool soak = true;
};

struct CourierResult {
  uint64_t objects = 0;
  uint64_t transfers = 0;
  double seconds = 0;
  uint64_t compactions = 0;
  uint64_t audits = 0;
  // From Transfer to Arrived.
  Histogram latency;
};

// Fails if any saved cut, or the realm after a restart, has lost or doubled an id.
absl::Status RunCouriers(const CourierOptions& options, CourierResult& result);

// How many times a second one thread takes the same traveller to a blueprint, to bytes and back
// into a second dungeon, with no journal.
absl::StatusOr<double> MeasureBareRoundTrips(Duration duration);

// Every id in a saved realm that passes AuditRealm, sorted.
absl::StatusOr<std::vector<ObjectId>> SavedIds(const SavedRealm& saved);

// Names an id that `found` has lost, doubled or gained.
absl::Status CompareIds(const std::vector<ObjectId>& expected, const std::vector<ObjectId>& found);

}  // namespace realmkeep::trial
