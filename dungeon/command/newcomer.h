#pragma once

#include <absl/status/status.h>

#include <string>

#include "dungeon/game_object.h"

namespace realmkeep::command {

// Gives a new character its name, and those of the properties that the standard commands need which
// its prototype lacks.
absl::Status Outfit(GameObject character, const std::string& name);

}  // namespace realmkeep::command
