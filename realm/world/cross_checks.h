#pragma once

// The checks that need more than one dungeon.

#include <map>
#include <string>

#include "realm/world/draft.h"
#include "realm/world/settings.h"

namespace realmkeep::world {

// The dungeons that were read, by name.
using Drafts = std::map<std::string, Draft, std::less<>>;

// Reports ids that are used twice, and warns of portals that land badly, in each draft's report.
void CheckAcrossDungeons(Drafts& drafts);

// Warns if `arrival` misses `target`'s bounds or markers. A target with errors is not judged.
void CheckArrival(const Arrival& arrival, const Draft& target, source::Report& report);

// Warns of portals to a realm that has no link.
void CheckPortalsAbroad(Drafts& drafts, const Settings& settings);

}  // namespace realmkeep::world
