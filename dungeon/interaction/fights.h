#pragma once

#include "dungeon/game_object.h"

namespace realmkeep::interaction {

// Whether leaving now would be an escape: something hunts it or aims a blow at it, or it is a
// character that has lately struck or been struck.
bool IsFighting(GameObject creature);

}  // namespace realmkeep::interaction
