#pragma once

#include <memory>

#include "dungeon/core.h"

namespace realmkeep {

// Leaves the dungeon as a save and a load with `next` would, but in place: slots, handles and
// timers stay as they are. `next` must have been created over the present catalog, or over one that
// was. Call it between activations, and CatchUpWithCatalog in the one that follows.
void SwapCatalog(DungeonCore& core, std::shared_ptr<const Catalog> next);

}  // namespace realmkeep
