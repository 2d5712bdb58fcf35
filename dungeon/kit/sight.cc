#include "dungeon/kit/sight.h"

#include <algorithm>

#include "dungeon/core.h"
#include "dungeon/kit/common.h"
#include "dungeon/properties/appearance.h"

namespace realmkeep::kit {

namespace {

// Columns across for each row outwards. It is a fraction, since rounding would break the symmetry.
struct Slope {
  bool operator<(Slope other) const { return across * other.out < other.across * out; }

  int across;
  int out;  // Positive.
};

Slope LeftEdge(int row, int column) { return {2 * column - 1, 2 * row}; }
Slope RightEdge(int row, int column) { return {2 * column + 1, 2 * row}; }

// The rays between two slopes.
struct Beam {
  Slope left;
  Slope right;
};

constexpr Beam kWholeQuadrant{{-1, 1}, {1, 1}};

int FloorDivide(int a, int b) { return a / b - (a % b < 0 ? 1 : 0); }

bool IsOpaque(Dungeon& dungeon, Position cell) {
  DungeonCore& core = DungeonCore::Of(dungeon);
  const auto is_opaque = [](GameObject object) { return !!object.Get<Opaque>(); };
  const Slot own = core.tree.CellObject(cell);
  return (own != kNoSlot && is_opaque(core.Handle(own))) ||
         std::ranges::any_of(dungeon.ObjectsAt(cell), is_opaque);
}

// Shadowcasting over a quarter of the view, in rows that lie across the direction `out`.
class Quadrant {
 public:
  Quadrant(Dungeon& dungeon, Position origin, Position out)
      : dungeon_(dungeon), origin_(origin), out_(out) {}

  int RowOf(Position cell) const {
    return (cell.x - origin_.x) * out_.x + (cell.y - origin_.y) * out_.y;
  }
  int ColumnOf(Position cell) const {
    return (cell.x - origin_.x) * out_.y + (cell.y - origin_.y) * out_.x;
  }

  // Appends the cells that `beam` shows, from `row` to `last_row`. An opaque cell shows if the beam
  // touches it, but a clear one only if the beam holds its centre: hence the symmetry.
  void Cast(Beam beam, int row, int last_row, std::vector<Position>& seen) const {
    if (row > last_row) return;
    const int first = FloorDivide(2 * row * beam.left.across + beam.left.out, 2 * beam.left.out);
    bool in_gap = false;
    for (int column = first; LeftEdge(row, column) < beam.right; ++column) {
      const Position cell = CellAt(row, column);
      const bool opaque = IsOpaque(dungeon_, cell);
      const Slope centre{column, row};
      if (opaque || !(centre < beam.left || beam.right < centre)) seen.push_back(cell);
      if (opaque) {
        if (in_gap) Cast({beam.left, LeftEdge(row, column)}, row + 1, last_row, seen);
        beam.left = RightEdge(row, column);
      }
      in_gap = !opaque;
    }
    if (in_gap) Cast(beam, row + 1, last_row, seen);
  }

 private:
  Position CellAt(int row, int column) const {
    return origin_ + Position{row * out_.x + column * out_.y, row * out_.y + column * out_.x};
  }

  Dungeon& dungeon_;
  Position origin_;
  Position out_;
};

int ClampRadius(int64_t radius) { return std::clamp<int64_t>(radius, 0, limits::kMaxSightCells); }

}  // namespace

std::vector<Position> FieldOfView(Dungeon& dungeon, Position from, int64_t radius) {
  if (!from.WithinLimits()) return {};
  std::vector<Position> seen{from};
  for (const Position out : kSteps) {
    Quadrant(dungeon, from, out).Cast(kWholeQuadrant, 1, ClampRadius(radius), seen);
  }
  std::erase_if(seen, [&](Position cell) { return !IsInBounds(dungeon, cell); });
  // A diagonal belongs to two quadrants.
  std::ranges::sort(seen);
  seen.erase(std::unique(seen.begin(), seen.end()), seen.end());
  return seen;
}

bool CanSee(Dungeon& dungeon, Position from, Position to, int64_t radius) {
  if (!from.WithinLimits() || !IsInBounds(dungeon, to) || !IsNear(from, to, ClampRadius(radius))) {
    return false;
  }
  if (from == to) return true;
  std::vector<Position> seen;
  for (const Position out : kSteps) {
    const Quadrant quadrant(dungeon, from, out);
    const int row = quadrant.RowOf(to), column = quadrant.ColumnOf(to);
    if (row < std::abs(column)) continue;
    const Beam towards{std::max(LeftEdge(row, column), kWholeQuadrant.left),
                       std::min(RightEdge(row, column), kWholeQuadrant.right)};
    quadrant.Cast(towards, 1, row, seen);
  }
  return Contains(seen, to);
}

}  // namespace realmkeep::kit
