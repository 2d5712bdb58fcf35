#include "dungeon/kit/rays.h"

#include <algorithm>

#include "dungeon/border/horizon.h"
#include "dungeon/core.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/shadowcast.h"
#include "dungeon/properties/appearance.h"

namespace realmkeep::kit {

namespace {

bool IsOpaque(Dungeon& dungeon, Position cell) {
  DungeonCore& core = DungeonCore::Of(dungeon);
  if (!IsInBounds(dungeon, cell) && core.horizon().Has<proto::Opaque>(cell)) return true;
  const auto is_opaque = [](GameObject object) { return !!object.Get<Opaque>(); };
  const Slot own = core.tree.CellObject(cell);
  return (own != kNoSlot && is_opaque(core.Handle(own))) ||
         std::ranges::any_of(dungeon.ObjectsAt(cell), is_opaque);
}

void Cast(Dungeon& dungeon, const Quadrant& quadrant, Beam beam, int rows,
          std::vector<Position>& seen) {
  quadrant.Cast(
      beam, 1, rows, [&](Position cell) { return IsOpaque(dungeon, cell); },
      [&](Position cell) { seen.push_back(cell); });
}

int ClampRadius(int64_t radius) { return std::clamp<int64_t>(radius, 0, limits::kMaxSightCells); }

}  // namespace

std::vector<Position> CellsInLine(Dungeon& dungeon, Position from, int64_t radius) {
  if (!from.WithinLimits()) return {};
  std::vector<Position> seen{from};
  for (const Position out : kSteps) {
    Cast(dungeon, Quadrant(from, out), kWholeQuadrant, ClampRadius(radius), seen);
  }
  std::erase_if(seen, [](Position cell) { return !cell.WithinLimits(); });
  // A diagonal belongs to two quadrants.
  std::ranges::sort(seen);
  seen.erase(std::unique(seen.begin(), seen.end()), seen.end());
  return seen;
}

bool IsInLine(Dungeon& dungeon, Position from, Position to, int64_t radius) {
  if (!from.WithinLimits() || !IsInBounds(dungeon, to) || !IsNear(from, to, ClampRadius(radius))) {
    return false;
  }
  if (from == to) return true;
  std::vector<Position> seen;
  for (const Position out : kSteps) {
    const Quadrant quadrant(from, out);
    const int row = quadrant.RowOf(to), column = quadrant.ColumnOf(to);
    if (row < std::abs(column)) continue;
    const Beam towards{std::max(LeftEdge(row, column), kWholeQuadrant.left),
                       std::min(RightEdge(row, column), kWholeQuadrant.right)};
    Cast(dungeon, quadrant, towards, row, seen);
  }
  return Contains(seen, to);
}

}  // namespace realmkeep::kit
