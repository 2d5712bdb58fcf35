#pragma once

// A one-shot timer is gone by the time that its handler runs. If that fails, the timer is kept as
// stalled: it is saved and travels, and does not fire until it is resumed or started anew.

#include <cstddef>
#include <string>

#include "dungeon/core.h"

namespace realmkeep {

// For a timer whose handler has just failed.
void StallIfLost(DungeonCore& core, Slot slot, const Timer& fired);

// Makes all that are stalled due now, and says how many those were.
size_t ResumeTimers(DungeonCore& core);

// Names the first few, for an operator.
std::string DescribeStalledTimers(const DungeonCore& core);

}  // namespace realmkeep
