#pragma once

// How one part of the kit tells another that what its state derives from has changed. These are
// calls and not events, since each event that is heard at a range costs every dungeon memory. All
// do nothing for an object that lacks the property. No part of the API.

#include "dungeon/game_object.h"

namespace realmkeep::kit {

void RecomputeAttributes(GameObject object);

// Takes off what may no longer be worn, and recomputes the attributes.
void ReviewEquipment(GameObject wearer);

void EndAllEffects(GameObject object);

// Has the spawner of `offspring` count again, when its time comes.
void AlertSpawner(GameObject offspring);

}  // namespace realmkeep::kit
