#pragma once

#include "dungeon/destination.h"

namespace realmkeep {

// How a world wants its players to treat each other, from [players] in realm.toml.
struct Manners {
  // A gift that would take room in a player's pack waits for that player's answer.
  bool consent_to_gifts = false;
  // A player who walks into another changes places with it.
  bool swap_places = false;
  // Nothing that a player leaves in a doorway keeps the door open or others out.
  bool clear_doorways = false;
  // Where new characters begin, and so where any could have been. Its dungeon may be empty.
  Destination start;
  // Players and paths may go to any of the eight cells around.
  bool diagonal_steps = false;
};

}  // namespace realmkeep
