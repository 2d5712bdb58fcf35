#include "dungeon/kit/steps.h"

#include "dungeon/border/horizon.h"
#include "dungeon/core.h"
#include "dungeon/kit/barrier.h"
#include "dungeon/kit/common.h"

namespace realmkeep::kit {
namespace {

constexpr Position kEightSteps[] = {kSteps[0], kSteps[1], kSteps[2], kSteps[3],
                                    {1, 1},    {-1, 1},   {1, -1},   {-1, -1}};

}  // namespace

bool HasDiagonalSteps(const Dungeon& dungeon) {
  return DungeonCore::Of(dungeon).catalog->logic().manners.diagonal_steps;
}

std::span<const Position> StepsIn(const Dungeon& dungeon) {
  if (HasDiagonalSteps(dungeon)) return kEightSteps;
  return kSteps;
}

bool IsOpenTo(GameObject mover, Position cell) {
  DungeonCore& core = DungeonCore::Of(mover.dungeon());
  if (IsInBounds(core, cell)) return IsFreeFor(mover, cell);
  return core.environment().NeighbourAt(cell) != nullptr &&
         !core.horizon().Has<proto::Obstacle>(cell);
}

bool IsStepClear(GameObject mover, Position from, Position to) {
  Dungeon& dungeon = mover.dungeon();
  if (!IsDiagonal(from, to)) return !IsBarred(dungeon, from, to);
  const auto leads_by = [&](Position corner) {
    return IsOpenTo(mover, corner) && !IsBarred(dungeon, from, corner) &&
           !IsBarred(dungeon, corner, to);
  };
  return leads_by({from.x, to.y, from.z}) && leads_by({to.x, from.y, from.z});
}

}  // namespace realmkeep::kit
