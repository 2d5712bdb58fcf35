#pragma once

// Whether two things are the same to a player. No part of the API.

#include "dungeon/game_object.h"

namespace realmkeep::kit {

// They have one prototype, hold nothing, and agree in every property, but for Stack and for what
// only says how each came to be: a spawner's mark, a map's tile, `starts_equipped`.
bool AreAlike(GameObject a, GameObject b);

// They are alike, and are the same goods of the same realm. A visitor from a linked realm goes home
// whole, as what it was there, so it must take in nothing else.
bool MayMerge(GameObject a, GameObject b);

// Gives `to` the properties of `from` and no others, but leaves its Stack alone.
void CopyTraits(GameObject from, GameObject to);

}  // namespace realmkeep::kit
