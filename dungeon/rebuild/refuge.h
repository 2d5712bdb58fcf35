#pragma once

#include "dungeon/core.h"

namespace realmkeep::rebuild {

// Whether `wall` by itself would keep `mover` out of the cell that it stands on.
bool KeepsOut(DungeonCore& core, GameObject wall, GameObject mover);

// The nearest cell within the bounds that nothing keeps `object` out of. If there is none within
// limits::kMaxEventRangeCells, the nearest within the bounds.
Position RefugeFor(DungeonCore& core, GameObject object);

}  // namespace realmkeep::rebuild
