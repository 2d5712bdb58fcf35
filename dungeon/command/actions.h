#pragma once

// The standard commands that start and end interactions.

#include "dungeon/command/command.h"

namespace realmkeep::command {

absl::Status Tap(GameObject me, const Command& command);
absl::Status Hold(GameObject me, const Command& command);
absl::Status Release(GameObject me, const Command& command);
absl::Status Stop(GameObject me, const Command& command);

// A line for each interaction that the thing offers.
void TellActions(GameObject me, GameObject thing);

}  // namespace realmkeep::command
