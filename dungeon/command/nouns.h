#pragma once

// What a character can name, and how that is listed. Only what has a Name or a Graphic counts.

#include <absl/status/status.h>

#include <string>
#include <string_view>
#include <vector>

#include "dungeon/game_object.h"

namespace realmkeep::command {

using Objects = std::vector<GameObject>;

bool IsNoticeable(GameObject object);

// What a character can lay hands on: inside a holder at any depth, in the order of its listing;
// or else all that it does not carry, the nearest and topmost first.
Objects WithinReach(GameObject character, GameObject holder);
Objects WithinReach(GameObject character);

// Both together: what it does not carry, and then what it does.
Objects AtHand(GameObject character);

// The cells in view, the nearest first.
std::vector<Position> CellsInView(GameObject character, int sight);

// What stands in view, the nearest and topmost first.
Objects InView(GameObject character, int sight);

// The refusal with that key, for `words` that name nothing.
absl::Status NoSuch(GameObject character, std::string_view key, std::string_view words);

// The refusal for a verb that was given no name, and finds nothing that would do.
absl::Status NothingTo(GameObject character, std::string_view verb);

// "coin (12)", "dagger (equipped)", "goblin (3/8 health)".
std::string LabelOf(GameObject object);

// A line for each thing in a holder that the character can reach, indented by depth.
std::string ListContents(GameObject character, GameObject holder);

}  // namespace realmkeep::command
