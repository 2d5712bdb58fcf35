#pragma once

// From words to objects and back. Only what has a Name or a Graphic can be named.

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dungeon/game_object.h"

namespace realmkeep::command {

using Objects = std::vector<GameObject>;

bool IsNoticeable(GameObject object);

// What a character can lay hands on: inside a holder at any depth, or else all that it does not
// carry, the nearest and topmost first.
Objects WithinReach(GameObject character, GameObject holder);
Objects WithinReach(GameObject character);

// Both together: what it does not carry, and then what it does.
Objects AtHand(GameObject character);

// The cells in view, the nearest first.
std::vector<Position> CellsInView(GameObject character, int sight);

// What stands in view, the nearest and topmost first.
Objects InView(GameObject character, int sight);

// The first that answers to `words`: any article, and then the start of any word of its name or its
// plural. One that `suits` wins, and then one whose whole name it is. With no words, the first that
// suits.
GameObject Pick(std::span<const GameObject> among, std::string_view words,
                absl::FunctionRef<bool(GameObject)> suits);

// The refusal with that key, for `words` that name nothing.
absl::Status NoSuch(GameObject character, std::string_view key, std::string_view words);

// "coin (12)", "dagger (equipped)", "goblin (3/8 health)".
std::string LabelOf(GameObject object);

// A line for each thing in a holder that the character can reach, indented by depth.
std::string ListContents(GameObject character, GameObject holder);

}  // namespace realmkeep::command
