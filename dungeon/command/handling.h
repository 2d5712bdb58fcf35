#pragma once

// The standard commands that move things about, and the answers to a gift.

#include "dungeon/command/command.h"

namespace realmkeep::command {

absl::Status Take(GameObject me, const Command& command);
absl::Status Drop(GameObject me, const Command& command);
absl::Status Put(GameObject me, const Command& command);
absl::Status Give(GameObject me, const Command& command);
absl::Status Split(GameObject me, const Command& command);
absl::Status Gift(GameObject me, const Command& command);

}  // namespace realmkeep::command
