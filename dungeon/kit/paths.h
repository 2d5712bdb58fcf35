#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <vector>

#include "base/limits.h"
#include "dungeon/game_object.h"

namespace realmkeep::kit {

// A shortest way, without the cell on which `mover` is and with `to`. Its steps are diagonal only
// if the world allows that, and cross no Barrier. It avoids cells that Dungeon::FindBlocker says
// are blocked, except `to` itself, so that one can walk up to a creature or a door. The same
// dungeon always gives the same path.
//
// Refused if none is found among `max_cells` cells, which is at most limits::kMaxPathSearchCells.
absl::StatusOr<std::vector<Position>> FindPath(GameObject mover, Position to,
                                               int64_t max_cells = limits::kMaxPathSearchCells);

}  // namespace realmkeep::kit
