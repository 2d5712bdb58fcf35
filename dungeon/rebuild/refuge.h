#pragma once

#include <absl/container/flat_hash_set.h>

#include "dungeon/core.h"

namespace realmkeep::rebuild {

// What a rebuild has done to the walls.
struct Masonry {
  // Those that stand on a cell which they did not block before.
  absl::flat_hash_set<ObjectId> raised;
  // The cells from which one was moved or removed.
  absl::flat_hash_set<Position> razed;
};

// Gets an object out of a new wall, or back within the bounds: to the nearest free cell that no
// earlier wall kept it from. Failing that, a character goes to the start, and anything else to the
// nearest free cell within limits::kMaxEventRangeCells. False if it stays where it is.
bool Rescue(DungeonCore& core, const Masonry& masonry, GameObject object);

}  // namespace realmkeep::rebuild
