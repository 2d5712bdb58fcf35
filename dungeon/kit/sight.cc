#include "dungeon/kit/sight.h"

#include <algorithm>

#include "dungeon/kit/common.h"
#include "dungeon/kit/light.h"
#include "dungeon/kit/rays.h"

namespace realmkeep::kit {

std::vector<Position> FieldOfView(Dungeon& dungeon, Position from, int64_t radius) {
  std::vector<Position> seen = CellsInLine(dungeon, from, radius);
  std::erase_if(seen, [&](Position cell) { return !IsInBounds(dungeon, cell); });
  DropUnlit(dungeon, from, radius, seen);
  return seen;
}

bool CanSee(Dungeon& dungeon, Position from, Position to, int64_t radius) {
  if (!IsInLine(dungeon, from, to, radius)) return false;
  if (!IsDark(dungeon) || IsNear(from, to, kFeltCells)) return true;
  return std::ranges::any_of(LampsFor(dungeon, to, 0), [&](const Lamp& lamp) {
    return lamp.Reaches(to) && IsInLine(dungeon, lamp.at, to);
  });
}

}  // namespace realmkeep::kit
