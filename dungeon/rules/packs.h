#pragma once

// A pack is a player's character, or a container that one carries. Only an admin can overfill it.

#include "dungeon/game_object.h"
#include "dungeon/objects/character.h"

namespace realmkeep {

// The character that is or carries `holder`; nothing if that is no pack.
inline GameObject CarrierOf(GameObject holder) {
  while (holder && !IsCharacter(holder.id())) holder = holder.parent();
  return holder;
}

// Sent to the properties of an object for which `holder` has no room. A handler cancels to say that
// it needs none, since it would become part of something there.
struct Joins {
  GameObject holder;
};

}  // namespace realmkeep
