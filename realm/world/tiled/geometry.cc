#include "realm/world/tiled/geometry.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace realmkeep::tiled {
namespace {

// In cells: above the rounding of a rotation, and far below a pixel.
constexpr double kHair = 1e-6;

// Samples a hair past each centre, which settles those that lie exactly on an edge.
constexpr double kCentre = 0.5 + kHair;

// The first cell whose centre is at or past `coordinate`.
int32_t FirstCellFrom(double coordinate) {
  return static_cast<int32_t>(std::ceil(coordinate - kCentre));
}

// Where the edges of a polygon cross the line at `y`, from west to east.
std::vector<double> Crossings(const std::vector<Point>& corners, double y) {
  std::vector<double> crossings;
  Point from = corners.back();
  for (const Point to : corners) {
    if ((from.y <= y) != (to.y <= y)) {
      crossings.push_back(from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x));
    }
    from = to;
  }
  std::ranges::sort(crossings);
  return crossings;
}

// Whether a point in the rectangle from 0,0 to `size` is also in the round form inside it.
bool InRoundForm(Shape::Form form, Point size, Point point) {
  const Point half{std::abs(size.x) / 2, std::abs(size.y) / 2};
  const Point offset{std::abs(point.x - size.x / 2), std::abs(point.y - size.y / 2)};
  if (form == Shape::Form::kEllipse) return std::hypot(offset.x / half.x, offset.y / half.y) <= 1;
  const double radius = std::min(half.x, half.y);
  const Point past_core = offset - (half - Point{radius, radius});
  return std::hypot(std::max(past_core.x, 0.0), std::max(past_core.y, 0.0)) <= radius;
}

}  // namespace

Transform Transform::Clockwise(double degrees) {
  const double radians = std::fmod(degrees, 360) * std::numbers::pi / 180;
  return {{std::cos(radians), std::sin(radians)}, {-std::sin(radians), std::cos(radians)}};
}

Transform Transform::Inverse() const {
  const double scale = 1 / (east.x * south.y - south.x * east.y);
  return {Point{south.y, -east.y} * scale, Point{-south.x, east.x} * scale};
}

Projection Projection::Orthogonal(Point tile, Point skew) {
  Projection projection;
  projection.tile_ = tile;
  projection.screen_ = {{tile.x, skew.y}, {skew.x, tile.y}};
  projection.object_ = {{1 / tile.x, 0}, {0, 1 / tile.y}};
  projection.default_alignment_ = {0, 1};
  return projection;
}

Projection Projection::Isometric(Point tile) {
  Projection projection;
  projection.tile_ = tile;
  projection.screen_ = {{tile.x / 2, tile.y / 2}, {-tile.x / 2, tile.y / 2}};
  projection.object_ = {{1 / tile.y, 0}, {0, 1 / tile.y}};
  projection.default_alignment_ = {0.5, 1};
  return projection;
}

Transform Projection::ShapeToCells(double degrees) const {
  return screen_.Inverse() * Transform::Clockwise(degrees) * screen_ * object_;
}

Point Projection::IntoTile(Point alignment, double degrees) const {
  const Point to_middle{(0.5 - alignment.x) * tile_.x, (0.5 - alignment.y) * tile_.y};
  return ScreenToCells(Transform::Clockwise(degrees)(to_middle)) * (100 * kHair);
}

Shape::Box Shape::Extent() const {
  constexpr double kFar = std::numeric_limits<double>::infinity();
  Box box{{kFar, kFar}, {-kFar, -kFar}};
  for (const Point point : outline) {
    const Point corner = anchor + to_cells(point);
    if (std::isnan(corner.x + corner.y)) return {{-kFar, -kFar}, {kFar, kFar}};
    box.min = {std::min(box.min.x, corner.x), std::min(box.min.y, corner.y)};
    box.max = {std::max(box.max.x, corner.x), std::max(box.max.y, corner.y)};
  }
  return box;
}

void Shape::ForEachCell(const std::function<bool(int32_t x, int32_t y)>& visit) const {
  std::vector<Point> corners;
  for (const Point point : outline) corners.push_back(anchor + to_cells(point));
  const Transform to_pixels = to_cells.Inverse();
  const auto covers = [&](int32_t x, int32_t y) {
    return form == Form::kPolygon ||
           InRoundForm(form, outline[2], to_pixels(Point{x + kCentre, y + kCentre} - anchor));
  };
  const Box box = Extent();
  for (int32_t y = FirstCellFrom(box.min.y); y < FirstCellFrom(box.max.y); ++y) {
    const std::vector<double> crossings = Crossings(corners, y + kCentre);
    for (size_t i = 0; i + 1 < crossings.size(); i += 2) {
      for (int32_t x = FirstCellFrom(crossings[i]); x < FirstCellFrom(crossings[i + 1]); ++x) {
        if (covers(x, y) && !visit(x, y)) return;
      }
    }
  }
}

}  // namespace realmkeep::tiled
