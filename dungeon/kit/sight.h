#pragma once

// What can be seen from where. A cell is opaque if an Opaque object stands on it. Sight stays on
// one level, and is symmetric: of two cells that are not opaque, each sees the other or neither
// does. A radius counts in x and in y, as an event's range does, and is clamped to between 0 and
// limits::kMaxSightCells.
//
// In a dark dungeon, one sees only those of these cells that a Light shines on, and the eight
// around. So there one may be seen without seeing.

#include <cstdint>
#include <vector>

#include "base/limits.h"
#include "dungeon/dungeon.h"

namespace realmkeep::kit {

// The cells within bounds that are visible from `from`, itself and opaque ones included. Sorted.
std::vector<Position> FieldOfView(Dungeon& dungeon, Position from, int64_t radius);

// Whether FieldOfView would list `to`. It looks only along the line between the two.
bool CanSee(Dungeon& dungeon, Position from, Position to, int64_t radius = limits::kMaxSightCells);

}  // namespace realmkeep::kit
