#pragma once

// From Tiled's pixels to cells. In cell space, cell x,y is the unit square whose corner is x,y.

#include <cstdint>
#include <functional>
#include <vector>

namespace realmkeep::tiled {

struct Point {
  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  Point operator*(double factor) const { return {x * factor, y * factor}; }
  bool operator==(const Point&) const = default;

  double x = 0;
  double y = 0;
};

// A linear map, given by where it takes the two unit steps.
struct Transform {
  static Transform Clockwise(double degrees);

  Point operator()(Point point) const { return east * point.x + south * point.y; }
  // Applies `first`, then this.
  Transform operator*(const Transform& first) const {
    return {(*this)(first.east), (*this)(first.south)};
  }
  Transform Inverse() const;

  Point east{1, 0};
  Point south{0, 1};
};

// How a map's cells lie on the screen, and in what units its objects are measured.
class Projection {
 public:
  // `skew` is zero unless the map is oblique.
  static Projection Orthogonal(Point tile, Point skew);
  static Projection Isometric(Point tile);

  // For a layer's offset.
  Point ScreenToCells(Point pixels) const { return screen_.Inverse()(pixels); }

  // For an object's position.
  Point ObjectToCells(Point pixels) const { return object_(pixels); }

  // For the points of a shape, which Tiled turns on the screen rather than on the grid.
  Transform ShapeToCells(double degrees) const;

  // A tile object's anchor is usually on the border of its cell. This is a tiny step from there
  // towards the middle of the tile. `alignment` is the anchor's place on the tile, from 0 to 1.
  Point IntoTile(Point alignment, double degrees) const;

  // Of a cell, in pixels.
  Point tile() const { return tile_; }
  // Whether cells are upright rectangles on the screen, as they are on the game page.
  bool is_upright() const { return screen_.east.y == 0 && screen_.south.x == 0; }

  Point default_alignment() const { return default_alignment_; }

 private:
  Point tile_;
  Transform screen_;  // From cells.
  Transform object_;  // To cells.
  Point default_alignment_;
};

// An object with an area.
struct Shape {
  enum class Form { kPolygon, kEllipse, kCapsule };

  // The corners, in cell space, of a box that holds the shape.
  struct Box {
    Point min;
    Point max;
  };
  Box Extent() const;

  // Visits the cells whose centres the shape covers, row by row, until `visit` returns false. A
  // centre on a west or north edge is covered, so shapes that touch share no cell. Takes time in
  // proportion to the extent, which must be within the limits of coordinates.
  void ForEachCell(const std::function<bool(int32_t x, int32_t y)>& visit) const;

  Form form = Form::kPolygon;
  // In the object's own pixels: the polygon, or the rectangle around a round form.
  std::vector<Point> outline;
  Transform to_cells;
  Point anchor;
};

}  // namespace realmkeep::tiled
