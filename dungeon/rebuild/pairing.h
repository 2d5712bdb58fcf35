#pragma once

#include "dungeon/rebuild/origins.h"

namespace realmkeep::rebuild {

// Decides which objects of an edited file are those of the file that was built, and makes twins of
// them. Two that have an authored id are the same if that is. Of the others, the first that fits:
//
//   1. written alike, on the same cell;
//   2. of one prototype, on the same cell, unless the new wording has only been moved there;
//   3. written alike, on any cell;
//   4. of one prototype, on the same cell;
//   5. the last two of their prototype, if they have an override in common;
//   6. written alike, wherever they are listed.
//
// The contents of twins go by wording, and then by prototype. In doubt it pairs, since the other
// mistake would make a second of something that a player has taken.
void PairOrigins(Origins& built, Origins& wanted);

}  // namespace realmkeep::rebuild
