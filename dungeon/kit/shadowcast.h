#pragma once

// Symmetric shadowcasting, over any grid. No part of the API.

#include "base/position.h"

namespace realmkeep::kit {

// Columns across for each row outwards. It is a fraction, since rounding would break the symmetry.
struct Slope {
  bool operator<(Slope other) const { return across * other.out < other.across * out; }

  int across;
  int out;  // Positive.
};

constexpr Slope LeftEdge(int row, int column) { return {2 * column - 1, 2 * row}; }
constexpr Slope RightEdge(int row, int column) { return {2 * column + 1, 2 * row}; }

// The rays between two slopes.
struct Beam {
  Slope left;
  Slope right;
};

inline constexpr Beam kWholeQuadrant{{-1, 1}, {1, 1}};

// A quarter of the view, in rows that lie across the direction `out`.
class Quadrant {
 public:
  Quadrant(Position origin, Position out) : origin_(origin), out_(out) {}

  int RowOf(Position cell) const {
    return (cell.x - origin_.x) * out_.x + (cell.y - origin_.y) * out_.y;
  }
  int ColumnOf(Position cell) const {
    return (cell.x - origin_.x) * out_.y + (cell.y - origin_.y) * out_.x;
  }

  // Calls `see(cell)` for the cells that `beam` shows, from `row` to `last_row`. An opaque cell
  // shows if the beam touches it, but a clear one only if the beam holds its centre: hence the
  // symmetry.
  void Cast(Beam beam, int row, int last_row, const auto& is_opaque, const auto& see) const {
    if (row > last_row) return;
    const int first = FloorDivide(2 * row * beam.left.across + beam.left.out, 2 * beam.left.out);
    bool in_gap = false;
    for (int column = first; LeftEdge(row, column) < beam.right; ++column) {
      const Position cell = CellAt(row, column);
      const bool opaque = is_opaque(cell);
      const Slope centre{column, row};
      if (opaque || !(centre < beam.left || beam.right < centre)) see(cell);
      if (opaque) {
        if (in_gap) Cast({beam.left, LeftEdge(row, column)}, row + 1, last_row, is_opaque, see);
        beam.left = RightEdge(row, column);
      }
      in_gap = !opaque;
    }
    if (in_gap) Cast(beam, row + 1, last_row, is_opaque, see);
  }

 private:
  static int FloorDivide(int a, int b) { return a / b - (a % b < 0 ? 1 : 0); }

  Position CellAt(int row, int column) const {
    return origin_ + Position{row * out_.x + column * out_.y, row * out_.y + column * out_.x};
  }

  Position origin_;
  Position out_;
};

}  // namespace realmkeep::kit
