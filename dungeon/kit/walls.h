#pragma once

// What walls and closed doors keep apart. These only look: they raise no event. No part of the API.

#include <vector>

#include "dungeon/dungeon.h"

namespace realmkeep::kit {

// Whether nothing bars the way from one cell to the other, for a hand, a blow or a missile. Between
// neighbours, only two walls that meet at a corner do. Further off, `to` must be in sight, and not
// only through such a corner. What stands on the two cells themselves does not count.
bool IsWayClear(Dungeon& dungeon, Position from, Position to);

// Takes out of `cells` those that cannot be walked to from `from`, staying within `radius` of it.
// Creatures are not in the way.
void KeepThoseOnThisSide(Dungeon& dungeon, Position from, int radius, std::vector<Position>& cells);

}  // namespace realmkeep::kit
