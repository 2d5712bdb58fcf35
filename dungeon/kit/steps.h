#pragma once

// Where one step can lead. No part of the API.

#include <span>

#include "base/time.h"
#include "dungeon/dungeon.h"

namespace realmkeep::kit {

// The four steps, and then the diagonal ones if the world has them.
std::span<const Position> StepsIn(const Dungeon& dungeon);
bool HasDiagonalSteps(const Dungeon& dungeon);

constexpr bool IsDiagonal(Position from, Position to) { return from.x != to.x && from.y != to.y; }

// Their ratio is just over the square root of two, so no way of stepping is faster than another.
inline constexpr int kStraightLength = 70;
inline constexpr int kDiagonalLength = 99;

constexpr Duration DiagonalTime(Duration straight) {
  return straight * kDiagonalLength / kStraightLength;
}

// Like IsFreeFor; but a cell beyond the bounds is open if it is a neighbour's, and the ground ahead
// has no Obstacle there.
bool IsOpenTo(GameObject mover, Position cell);

// Whether a step between two adjacent cells crosses no Barrier and cuts no corner, whatever is on
// the cells themselves. A diagonal one needs both ways around to be clear.
bool IsStepClear(GameObject mover, Position from, Position to);

}  // namespace realmkeep::kit
