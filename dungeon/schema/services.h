#pragma once

// A service is an object with a name, alone in a hidden dungeon. Its id follows from its name, so
// any thread can address it without asking.

#include <string>
#include <string_view>

#include "base/ids.h"
#include "dungeon/schema/catalog.h"
#include "dungeon/schema/plan.h"

namespace realmkeep {

// Saved state holds these ids, so how they follow from names can never change.
ObjectId ServiceId(std::string_view name);

// The name of its dungeon: "@bank".
std::string DungeonOfService(std::string_view name);
bool IsDungeonOfService(const Catalog& catalog, std::string_view dungeon);

// What that dungeon is built from.
DungeonPlan PlanOfService(std::string_view name, std::string prototype);

}  // namespace realmkeep
