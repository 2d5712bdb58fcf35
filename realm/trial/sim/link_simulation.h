#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <map>
#include <string>

namespace realmkeep::trial {

// What simulations of links have been through, by name.
using LinkCounts = std::map<std::string, uint64_t>;

// As Simulate, for two or three linked realms, with crashes, lost frames and restores.
absl::Status SimulateLinks(uint64_t seed, LinkCounts& counts);

}  // namespace realmkeep::trial
