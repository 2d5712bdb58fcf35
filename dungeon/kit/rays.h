#pragma once

// Lines of sight, whatever the light. No part of the API.

#include <cstdint>
#include <vector>

#include "base/limits.h"
#include "dungeon/dungeon.h"

namespace realmkeep::kit {

// Sorted. Opaque cells are among them, and so are those outside the bounds.
std::vector<Position> CellsInLine(Dungeon& dungeon, Position from, int64_t radius);

// Whether `to` is one of those, and within bounds. It looks only along the line between the two.
bool IsInLine(Dungeon& dungeon, Position from, Position to,
              int64_t radius = limits::kMaxSightCells);

}  // namespace realmkeep::kit
