#pragma once

#include "dungeon/schema/registry.h"

namespace realmkeep {

// The properties that every realm has, with the standard kit. Add your own to the result.
PropertyRegistry StandardProperties();

}  // namespace realmkeep
