#pragma once

// How like stacks become one wherever they meet: on a cell, or in a Container. No part of the API.
//
// Whoever has just moved or made a stack may still mean to use it, so as a rule the newcomer is
// poured into its like by a timer, in an activation of its own.

#include "dungeon/game_object.h"
#include "dungeon/kit/lots.h"

namespace realmkeep::kit {

// Whether all of the lot would go into like stacks that are directly inside `holder`.
bool WouldJoin(const Lot& lot, GameObject holder);

// Pours a stack into the like ones beside it, now. It does nothing to any other object.
void Gather(GameObject stack);

// The same for each stack in a pack that was made there, and has not joined the others yet.
void GatherPack(GameObject holder);

// For what the game's rules have just spawned. A stack soon joins its like, and what a pack has no
// room for falls on the floor. Either way the object outlasts this activation.
void Stow(GameObject made);

}  // namespace realmkeep::kit
