#pragma once

// An object with its descendants, their properties and their timers, as plain data.

#include <vector>

#include "dungeon/core.h"

namespace realmkeep {

void TakeBlueprint(const DungeonCore& core, Slot root, const TimeBase& time, proto::Blueprint& out);

// Makes the objects on a cell, with no events, and returns their slots, the root's first. An
// unsound blueprint makes none.
absl::StatusOr<std::vector<Slot>> Materialize(DungeonCore& core, const proto::Blueprint& blueprint,
                                              const TimeBase& time, Position cell);

}  // namespace realmkeep
