#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <map>
#include <string>

namespace realmkeep::trial {

// What simulations of a cluster have been through, by name, so that a pass is known to mean
// something.
using ClusterCounts = std::map<std::string, uint64_t>;

// As Simulate, for two or three real nodes with players, on a simulated network and database. Some
// seeds spare the nodes' lives, and in those no play may be undone either.
absl::Status SimulateCluster(uint64_t seed, ClusterCounts& counts);

}  // namespace realmkeep::trial
