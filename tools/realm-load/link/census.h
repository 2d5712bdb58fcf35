#pragma once

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <array>
#include <filesystem>
#include <vector>

#include "base/ids.h"
#include "tools/realm-load/link/pair.h"

namespace realmkeep::load {

// What the saved states of a pair hold between them.
struct PairCensus {
  // At most one of the daemons may be running. The other's state then stands still, so any cut of
  // the first is of a moment that both have shared.
  static absl::StatusOr<PairCensus> Take(const LinkedPair& pair);

  // Names an object that has been lost, doubled or gained since `before`.
  absl::Status CompareWith(const PairCensus& before) const;

  // For each realm, its natives' ids at home, wherever they are; sorted. What is in escrow is left
  // out if the other realm has accepted it.
  std::array<std::vector<ObjectId>, kSides.size()> natives;

  // Travellers: those in escrow, and those of them that the other realm has accepted.
  int in_escrow = 0;
  int in_both = 0;

  // The verdicts in the ledgers, each counted once.
  int crossings = 0;
  int refusals = 0;
};

// Waits until each traveller that is parked in that realm's saved state has been seen to move on. A
// census would pass one that is stuck. Others may be parked by then, as even a closed link parks
// those that it turns back.
absl::Status AwaitUnparking(const std::filesystem::path& world);

}  // namespace realmkeep::load
