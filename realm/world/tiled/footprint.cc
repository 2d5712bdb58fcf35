#include "realm/world/tiled/footprint.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/limits.h"

namespace realmkeep::tiled {
namespace {

// Follows the borders of cells from one corner to another, as near to the straight line as they go.
bool WalkBorders(Position from, Position to, const std::function<bool(Footprint::Edge)>& visit) {
  const int64_t width = std::abs(to.x - from.x), height = std::abs(to.y - from.y);
  const Position east{to.x < from.x ? -1 : 1, 0}, south{0, to.y < from.y ? -1 : 1};
  for (int64_t x = 0, y = 0; from != to;) {
    const bool goes_across =
        y == height || (x < width && (2 * x + 1) * height <= (2 * y + 1) * width);
    const Position next = from + (goes_across ? east : south);
    if (!visit({std::min(from, next), goes_across})) return false;
    ++(goes_across ? x : y);
    from = next;
  }
  return true;
}

}  // namespace

std::optional<Position> Surveyor::CellAt(Point point, int32_t z, source::Location where) const {
  constexpr int32_t kFar = limits::kMaxCoordinate;
  // Division can leave a point that is on a border a trifle short of it.
  constexpr double kSlack = 1e-7;
  const Point cell{std::floor(point.x + kSlack), std::floor(point.y + kSlack)};
  if (std::abs(cell.x) <= kFar && std::abs(cell.y) <= kFar) {
    return Position{static_cast<int32_t>(cell.x), static_cast<int32_t>(cell.y), z};
  }
  report_.Error(where, "the cell {},{} is past the limit of {} either way", cell.x, cell.y, kFar);
  return std::nullopt;
}

bool Surveyor::Spend(double cells, source::Location where) {
  cells_ += cells;
  if (!is_spent()) return true;
  report_.Error(where, "this takes the map's layers and shapes past the limit of {} cells",
                limits::kMaxTiledCells);
  return false;
}

bool Surveyor::is_spent() const { return !(cells_ <= limits::kMaxTiledCells); }

void Footprint::VisitAnchor(const std::function<bool(Position)>& visit) const {
  if (const std::optional<Position> cell = surveyor.CellAt(anchor, z, where)) visit(*cell);
}

void Footprint::VisitCells(const std::function<bool(Position)>& visit) const {
  if (!shape || is_open) return VisitAnchor(visit);
  const auto [min, max] = shape->Extent();
  if (!surveyor.CellAt(min, z, where) || !surveyor.CellAt(max, z, where)) return;
  const auto corners = static_cast<double>(shape->outline.size());
  if (!surveyor.Spend((max.x - min.x + corners) * (max.y - min.y + 1), where)) return;
  bool covers_any = false;
  shape->ForEachCell([&](int32_t x, int32_t y) {
    covers_any = true;
    return visit({x, y, z});
  });
  if (!covers_any) VisitAnchor(visit);
}

void Footprint::VisitEdges(const std::function<bool(Edge)>& visit) const {
  if (!shape) return;
  std::vector<Position> corners;
  for (const Point point : shape->outline) {
    const Point exact = shape->anchor + shape->to_cells(point);
    const std::optional<Position> corner = surveyor.CellAt(exact + Point{0.5, 0.5}, z, where);
    if (!corner) return;
    corners.push_back(*corner);
  }
  if (!is_open) corners.push_back(corners.front());
  for (size_t i = 1; i < corners.size(); ++i) {
    if (!WalkBorders(corners[i - 1], corners[i], visit)) return;
  }
}

}  // namespace realmkeep::tiled
