#pragma once

// How a player learns of the commands that it may give, standard and declared alike.

#include <string_view>

#include "dungeon/command/command.h"

namespace realmkeep::command {

// Tells of one verb. If the player has none of that name, it tells of all.
void TellHelp(GameObject character, Role role, std::string_view verb);

// A line for each declared command that is meant for this thing.
void TellCommandsFor(GameObject character, Role role, GameObject thing);

// It repeats the word, and suggests a near one.
absl::Status RefuseUnknown(GameObject character, Role role, std::string_view verb);

}  // namespace realmkeep::command
