#pragma once

// The commands that need accounts, which no dungeon knows.

#include <absl/status/statusor.h>

#include <optional>
#include <string>

#include "dungeon/command/command.h"
#include "realm/players/moderation/moderator.h"
#include "realm/players/online_players.h"

namespace realmkeep::players {

inline command::Role RoleOf(const Account& account) {
  return static_cast<command::Role>(account.role());
}

// Carries the command out and returns what to say, or else readies it for a dungeon and returns
// nothing. It may kick anyone, the sender too.
std::optional<absl::StatusOr<std::string>> Intercept(OnlinePlayers& online, Moderator& moderator,
                                                     const Account& sender,
                                                     command::Command& command);

}  // namespace realmkeep::players
