#pragma once

// A dungeon's environment, as its file says it.

#include <string>

#include "dungeon/schema/environment.h"

namespace realmkeep {

// These belong before any table of the file.
std::string KeysOf(const Environment& environment);

// Each [[image_layer]] and [[neighbour]].
std::string TablesOf(const Environment& environment);

}  // namespace realmkeep
