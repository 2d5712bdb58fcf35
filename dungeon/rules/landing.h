#pragma once

// Where something is put down whose cell may be taken. The search goes in four-way steps from the
// cell that was named, so it never ends beyond a wall, and a closed door is a wall.

#include <functional>
#include <optional>

#include "base/limits.h"
#include "dungeon/core.h"

namespace realmkeep {

// Sent to a mover whose cell has a wall on it. A handler may say from which cell it had come there.
struct AskingWhence {
  std::optional<Position>* cell;
};

struct Landing {
  GameObject mover;
  Position named;
  int radius = limits::kMaxArrivalRadiusCells;
  // For a mover that has been on the cell before: whether something has come since. The search then
  // passes only characters, and what has come since. Without, it passes any crowd, and if the cell
  // is walled, walls of that kind.
  std::function<bool(GameObject)> is_new;
  // The cells whose walls have gone since then.
  std::function<bool(Position)> was_walled;
};

// The nearest free cell, or if the crowd leaves none, the one where the search began. That is the
// one named; or if that is walled, the side from which the mover came, or else the roomiest.
// Nothing if there is no side to come out on.
std::optional<Position> FindLanding(DungeonCore& core, const Landing& landing);

// Whether what keeps `mover` out of the cell is a wall, and not one of a crowd.
bool IsWalledOff(DungeonCore& core, GameObject mover, Position cell);

// Whether `wall` by itself would keep `mover` out of the cell that it stands on.
bool KeepsOut(DungeonCore& core, GameObject wall, GameObject mover);

// For a character that is walled in for good. False for anything else, or if the world has no
// start.
bool SendToStart(DungeonCore& core, GameObject character);

}  // namespace realmkeep
