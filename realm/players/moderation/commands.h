#pragma once

// Moderation as players and admins type it.

#include <absl/status/statusor.h>

#include <string>
#include <string_view>

#include "dungeon/command/words.h"
#include "realm/players/online_players.h"

namespace realmkeep::players {

class Moderator;

// Gives what to tell the sender. A refusal is fit to show, as that of the next one is.
absl::StatusOr<std::string> ObeyModeration(Moderator& moderator, OnlinePlayers& online,
                                           const Account& sender, const command::Words& words);

absl::StatusOr<const Account*> AccountNamed(const OnlinePlayers& online, std::string_view name);

}  // namespace realmkeep::players
