#pragma once

#include <absl/status/status.h>

#include <cstdint>

namespace realmkeep::trial {

// What simulations have been through, so that a pass is known to mean something.
struct SimulationCounts {
  SimulationCounts& operator+=(const SimulationCounts& other);
  bool operator==(const SimulationCounts&) const = default;

  uint64_t prefixes = 0;
  uint64_t crashes = 0;
  uint64_t transfers = 0;
  uint64_t letters = 0;
  // Those that came to their addressees, and back to their senders.
  uint64_t parcels = 0;
  uint64_t returned_parcels = 0;
  uint64_t chain_steps = 0;
  uint64_t stops = 0;
  uint64_t deletes = 0;
  uint64_t unparks = 0;
  // Characters that were made or recalled.
  uint64_t logins = 0;
  // Of parked objects.
  uint64_t edits = 0;
  uint64_t reloads = 0;
  uint64_t rebuilds = 0;
  uint64_t retirements = 0;
  uint64_t compactions = 0;
  uint64_t failed_writes = 0;
  uint64_t full_mailboxes = 0;
  // Of players, that Lua has counted.
  uint64_t commands = 0;
  // The sum of those that the runs have ended with. See HashOfSaved.
  uint64_t state_hash = 0;
};

// Runs the real realm, dungeons and journal through the faults that `seed` chooses, auditing every
// state of the store, and then lets everything drain. The same seed gives the same run.
absl::Status Simulate(uint64_t seed, SimulationCounts& counts);

}  // namespace realmkeep::trial
