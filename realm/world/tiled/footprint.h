#pragma once

// Where on the grid a Tiled object lies.

#include <functional>
#include <optional>
#include <vector>

#include "base/position.h"
#include "realm/world/source/report.h"
#include "realm/world/tiled/geometry.h"

namespace realmkeep::tiled {

// Holds one map to the limits of coordinates and of cells, and reports where it passes them.
class Surveyor {
 public:
  explicit Surveyor(source::Report& report) : report_(report) {}

  std::optional<Position> CellAt(Point point, int32_t z, source::Location where) const;

  // Bounds the work that a small file can ask for with cells that hold nothing.
  bool Spend(double cells, source::Location where);
  bool is_spent() const;

 private:
  source::Report& report_;
  double cells_ = 0;
};

// Each function stops once `visit` returns false, and does nothing past a limit but report it.
struct Footprint {
  // The border between a cell and the next to its north, or to its west.
  struct Edge {
    Position cell;
    bool is_north = false;
  };

  void VisitAnchor(const std::function<bool(Position)>& visit) const;

  // The cells whose centres it covers, row by row; or its anchor, if there are none.
  void VisitCells(const std::function<bool(Position)>& visit) const;

  // Those along its line or outline, whose points are moved to the nearest corners of cells.
  void VisitEdges(const std::function<bool(Edge)>& visit) const;

  Surveyor& surveyor;
  source::Location where;
  int32_t z = 0;
  Point anchor;
  // The outline of a polyline is open, and has no area.
  std::optional<Shape> shape;
  bool is_open = false;
};

}  // namespace realmkeep::tiled
