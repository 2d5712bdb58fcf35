#pragma once

// The standard commands of builders. They are bound by neither reach nor locks, and what they do
// has Cause::kAdmin.

#include "dungeon/command/command.h"

namespace realmkeep::command {

absl::Status Spawn(GameObject me, const Command& command);
absl::Status Teleport(GameObject me, const Command& command);
absl::Status Inspect(GameObject me, const Command& command);
absl::Status Set(GameObject me, const Command& command);
absl::Status Move(GameObject me, const Command& command);
absl::Status Remove(GameObject me, const Command& command);

}  // namespace realmkeep::command
