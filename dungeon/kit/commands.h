#pragma once

#include <string_view>

#include "dungeon/game_object.h"

namespace realmkeep::kit {

// Heard near a player who has given a command, before the standard one of that name is tried. A
// handler that deals with it cancels.
struct Commanded {
  GameObject player;
  // The first word, in lower case, and the rest, with control characters spelled out.
  std::string_view verb;
  std::string_view text;
  // "player", "builder" or "admin".
  std::string_view role;
};

}  // namespace realmkeep::kit
