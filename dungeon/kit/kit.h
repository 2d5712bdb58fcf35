#pragma once

#include "dungeon/schema/registry.h"

namespace realmkeep::kit {

// Adds the kit's properties, each of which gives way to a world's own of the same name.
void Register(PropertyRegistry& registry);

}  // namespace realmkeep::kit
