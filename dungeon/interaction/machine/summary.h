#pragma once

#include <string>
#include <vector>

#include "dungeon/interaction/machine/tree.h"

namespace realmkeep::interaction {

// What a player would want to know of it, as a few short lines.
std::vector<std::string> Summarize(const Tree& tree);

}  // namespace realmkeep::interaction
