#pragma once

// The rules of a move. They know nothing of walls: what may go where is up to the handlers.

#include "dungeon/core.h"
#include "dungeon/events.h"

namespace realmkeep {

// The location that `place` stands for, if a subtree of this height may be put there. Bounds are
// not its concern.
MoveResult::Outcome Locate(const DungeonCore& core, const Place& place, int height,
                           Location& location);

// Why the object cannot move at all, or kMoved.
MoveResult::Outcome CheckMovable(const DungeonCore& core, Slot slot);

// Raises Moving; then checks that no handler has moved or removed the mover meanwhile.
MoveResult AskToMove(DungeonCore& core, const Moving& moving);

MoveResult MoveObject(DungeonCore& core, const GameObject& mover, const Place& to, Cause cause,
                      const GameObject& actor);

// A move that raises ParcelDelivered before Moved, whose handlers could merge the parcel away.
MoveResult MoveParcel(DungeonCore& core, GameObject parcel, GameObject holder, ObjectId sender);

}  // namespace realmkeep
