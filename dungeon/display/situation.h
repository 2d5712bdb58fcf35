#pragma once

#include "dungeon/core.h"
#include "dungeon/game_object.h"
#include "proto/input.pb.h"

namespace realmkeep::display {

// It asks each neighbouring cell whether it is barred, so it needs an activation.
proto::Situation SituationOf(GameObject character);

// Whether the character has since moved, or its health has changed. It needs no activation.
bool IsOutOfDate(const proto::Situation& situation, const DungeonCore& core, Slot character);

}  // namespace realmkeep::display
