#pragma once

#include "dungeon/game_object.h"
#include "dungeon/interaction/machine/machine.h"

namespace realmkeep::interaction {

// Carries out an operation that is the world's to do. It trusts nothing but the dungeon.
Outcome Perform(GameObject actor, const Chain& chain, const Operation& operation);

}  // namespace realmkeep::interaction
