#include "realm/world/tiled/map.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/limits.h"
#include "realm/world/source/expect.h"
#include "realm/world/tiled/geometry.h"
#include "realm/world/tiled/library.h"
#include "realm/world/tiled/tile_data.h"

namespace realmkeep::tiled {
namespace {

using source::Element;
using source::Location;
using source::Quoted;

constexpr int32_t kFar = limits::kMaxCoordinate;

// What a layer passes on to all that is in it.
struct Scope {
  int32_t z = 0;
  // In cells.
  Point offset;
  std::vector<const Element*> properties;
  bool solid = false;
  bool hidden = false;
};

// What `collides` and `solid` say, if either is there. Old files have only text properties.
std::optional<bool> Solidity(const std::vector<Element>& properties) {
  std::optional<bool> solid;
  for (const Element& property : properties) {
    if (property.key != "collides" && property.key != "solid") continue;
    solid = solid.value_or(false) || property.truth || property.text == "true";
  }
  return solid;
}

void Inherit(const std::vector<Element>& properties, std::vector<const Element*>& all) {
  for (const Element& property : properties) all.push_back(&property);
}

bool Has(const Fields& object, std::string_view mark) {
  const Element* node = object.Find(mark);
  return node != nullptr && (node->truth || !node->is(Element::Kind::kBool));
}

// XML has the text "0" where JSON has false.
bool IsHidden(const Fields& layer_or_object) {
  const Element* visible = layer_or_object.Find("visible");
  if (visible == nullptr) return false;
  return visible->is(Element::Kind::kBool) ? !visible->truth : visible->text == "0";
}

// The object's area, if it has one. Tiles, points, lines and text have none.
std::optional<Shape> ShapeOf(const Fields& object) {
  if (Has(object, "point") || Has(object, "polyline") || Has(object, "text")) return std::nullopt;
  Shape shape;
  if (Has(object, "polygon")) {
    for (const Fields& point : object.Tables("polygon")) {
      shape.outline.push_back({point.Number("x"), point.Number("y")});
    }
    if (shape.outline.empty()) return std::nullopt;
    return shape;
  }
  const Point size{object.Number("width"), object.Number("height")};
  shape.outline = {{0, 0}, {size.x, 0}, size, {0, size.y}};
  if (Has(object, "ellipse")) shape.form = Shape::Form::kEllipse;
  if (Has(object, "capsule")) shape.form = Shape::Form::kCapsule;
  return shape;
}

// To the nearest whole cell. Half a cell, a common offset for decoration, moves nothing.
double WholeCells(double offset) {
  return std::copysign(std::ceil(std::abs(offset) - 0.5), offset);
}

class MapReader {
 public:
  MapReader(const source::File& file, source::Files& files, Canvas& canvas)
      : file_(file), report_(files.report()), library_(files), canvas_(canvas) {}

  void Read() {
    const std::optional<Fields> map = library_.Parse(file_, "map");
    if (!map || !ReadGrid(*map)) return;
    for (const Element& property : map->CustomProperties()) {
      if (property.key == "title") canvas_.Entitle(property);
    }
    for (const Fields& entry : map->Tables("tilesets"))
      library_.AddTileset(file_, entry, tilesets_);
    for (const Fields& layer : map->Tables("layers")) ReadLayer(layer, {});
  }

 private:
  // By global tile id.
  using Palette = absl::flat_hash_map<uint32_t, Canvas::Brush>;

  bool ReadGrid(const Fields& map) {
    const size_t errors = report_.errors();
    const std::string orientation = map.Text("orientation");
    constexpr std::array<std::string_view, 3> kSquare{"orthogonal", "isometric", "oblique"};
    if (orientation == "hexagonal" || orientation == "staggered") {
      report_.Error(map.Where("orientation"),
                    "{} maps are not supported, as a dungeon's cells are square; make the map "
                    "orthogonal or isometric",
                    orientation);
    } else if (!orientation.empty() && std::ranges::find(kSquare, orientation) == kSquare.end()) {
      report_.Error(map.Where("orientation"), "unknown orientation {}{}", Quoted(orientation),
                    source::Alternatives(orientation, kSquare));
    }
    const Point tile{map.Number("tilewidth"), map.Number("tileheight")};
    width_ = static_cast<int32_t>(map.Integer("width", 0, kFar));
    height_ = static_cast<int32_t>(map.Integer("height", 0, kFar));
    if (report_.errors() != errors) return false;
    if (tile.x <= 0 || tile.y <= 0) {
      report_.Error(map.Where(tile.x <= 0 ? "tilewidth" : "tileheight"),
                    R"(a Tiled map needs a positive "tilewidth" and "tileheight")");
      return false;
    }
    const Point skew =
        orientation == "oblique" ? Point{map.Number("skewx"), map.Number("skewy")} : Point{};
    projection_ = orientation == "isometric" ? Projection::Isometric(tile)
                                             : Projection::Orthogonal(tile, skew);
    const Element* infinite = map.Find("infinite");
    infinite_ = infinite != nullptr && (infinite->truth || infinite->number != 0 ||
                                        infinite->text == "1" || infinite->text == "true");
    if (!infinite_ && width_ > 0 && height_ > 0) canvas_.Cover({0, 0, width_ - 1, height_ - 1});
    return true;
  }

  void ReadLayer(const Fields& layer, Scope scope) {
    const std::vector<Element> properties = layer.CustomProperties();
    Inherit(properties, scope.properties);
    scope.solid = Solidity(properties).value_or(scope.solid);
    scope.hidden |= IsHidden(layer);
    if (const auto z = std::ranges::find(properties, "z", &Element::key); z != properties.end()) {
      scope.z = static_cast<int32_t>(
          ReadLooseInteger(*z, -limits::kMaxLevel, limits::kMaxLevel, report_).value_or(0));
    }
    scope.offset = scope.offset + Point{layer.Number("x"), layer.Number("y")} +
                   projection_.ScreenToCells({layer.Number("offsetx"), layer.Number("offsety")});

    const std::string type = layer.Text("type");
    if (type == "tilelayer") {
      ReadTileLayer(layer, scope);
    } else if (type == "objectgroup") {
      for (const Fields& object : layer.Tables("objects")) ReadObject(object, scope);
    } else if (type == "group") {
      for (const Fields& inner : layer.Tables("layers")) ReadLayer(inner, scope);
    } else if (type != "imagelayer") {
      constexpr std::array<std::string_view, 4> kTypes{"tilelayer", "objectgroup", "imagelayer",
                                                       "group"};
      report_.Error(layer.Where("type"), "unknown layer type {}{}", Quoted(type),
                    source::Alternatives(type, kTypes));
    }
  }

  void ReadTileLayer(const Fields& layer, Scope scope) {
    scope.offset = {WholeCells(scope.offset.x), WholeCells(scope.offset.y)};
    Palette palette;
    if (Has(layer, "chunks")) {
      for (const Fields& chunk : layer.Tables("chunks")) {
        const Point corner{chunk.Number("x"), chunk.Number("y")};
        if (!ReadBlock(layer, chunk, corner, scope, palette)) return;
      }
    } else if (!layer.Text("data").empty() || (!infinite_ && Has(layer, "encoding"))) {
      ReadBlock(layer, layer, {}, scope, palette);
    }
  }

  bool ReadBlock(const Fields& layer, const Fields& block, Point corner, const Scope& scope,
                 Palette& palette) {
    const size_t errors = report_.errors();
    const int64_t width = Has(block, "width") ? block.Integer("width", 0, kFar) : width_;
    const int64_t height = Has(block, "height") ? block.Integer("height", 0, kFar) : height_;
    if (stopped_ || report_.errors() != errors) return false;
    const Location where = block.node().where;
    const auto gids = ReadTileData(layer, block, width * height, report_);
    if (!gids || !Spend(static_cast<double>(gids->size()), where)) return false;
    if (gids->empty()) return true;

    const Point span{static_cast<double>(width - 1), static_cast<double>(height - 1)};
    const std::optional<Position> first = CellAt(corner + scope.offset, scope.z, where);
    const auto last = first ? CellAt(corner + scope.offset + span, scope.z, where) : std::nullopt;
    if (!last) return false;
    if (infinite_) canvas_.Cover({first->x, first->y, last->x, last->y});

    auto next = gids->begin();
    for (Position at = *first; at.y <= last->y; ++at.y) {
      for (at.x = first->x; at.x <= last->x; ++at.x) {
        const uint32_t gid = WithoutFlags(*next++);
        if (gid == 0) continue;
        const auto [entry, is_new] = palette.try_emplace(gid);
        if (is_new) {
          Thing thing{.where = where, .properties = scope.properties, .solid = scope.solid};
          if (ApplyTile(tilesets_, gid, thing) == nullptr) return false;
          if (scope.hidden) thing.picture = {};
          entry->second = canvas_.Define(thing);
        }
        if (!Paint(entry->second, at)) return false;
      }
    }
    return true;
  }

  // Gives `thing` what its tile has, and returns the tile's set.
  const Tileset* ApplyTile(const Tilesets& tilesets, uint32_t gid, Thing& thing) {
    const auto after = tilesets.upper_bound(gid);
    if (after == tilesets.begin()) {
      report_.Error(thing.where, "the tile id {} belongs to no tileset", gid);
      return nullptr;
    }
    const auto [first_gid, tileset] = *std::prev(after);
    thing.picture = tileset->sheet.Cut(gid - first_gid);
    if (const auto found = tileset->tiles.find(gid - first_gid); found != tileset->tiles.end()) {
      const Tile& tile = found->second;
      thing.class_name = tile.class_name;
      if (!tile.picture.image.empty()) thing.picture = tile.picture;
      thing.solid |= tile.has_collision_shape || Solidity(tile.properties).value_or(false);
      Inherit(tile.properties, thing.properties);
    }
    return tileset;
  }

  void ReadObject(const Fields& own, const Scope& scope) {
    if (stopped_) return;
    const Template* original = nullptr;
    if (!own.Text("template").empty()) {
      original = library_.FindTemplate(file_, own);
      if (original == nullptr) return;
    }
    const Fields object = original != nullptr ? own.Over(original->object) : own;
    const double rotation = object.Number("rotation");
    Point anchor = scope.offset + projection_.ObjectToCells({own.Number("x"), own.Number("y")});

    Thing thing{.where = own.node().where, .properties = scope.properties, .solid = scope.solid};
    const uint32_t gid =
        WithoutFlags(static_cast<uint32_t>(object.Integer("gid", INT32_MIN, UINT32_MAX)));
    if (gid != 0) {
      const Tileset* tileset =
          ApplyTile(Has(own, "gid") ? tilesets_ : original->tilesets, gid, thing);
      if (tileset == nullptr) return;
      const Point alignment = tileset->alignment.value_or(projection_.default_alignment());
      anchor = anchor + projection_.IntoTile(alignment, rotation);
    }
    const auto apply = [&](const Fields& fields, const std::vector<Element>& properties) {
      if (const Element* class_name = fields.Class()) thing.class_name = class_name;
      Inherit(properties, thing.properties);
      thing.solid = Solidity(properties).value_or(thing.solid) && gid != 0;
    };
    std::vector<Element> inherited;
    if (original != nullptr)
      apply(original->object, inherited = original->object.CustomProperties());
    const std::vector<Element> properties = own.CustomProperties();
    apply(own, properties);

    if (scope.hidden || IsHidden(object)) thing.picture = {};
    const Canvas::Brush brush = canvas_.Define(thing);
    if (std::optional<Shape> shape = brush.fills && gid == 0 ? ShapeOf(object) : std::nullopt) {
      shape->anchor = anchor;
      shape->to_cells = projection_.ShapeToCells(rotation);
      if (Fill(*shape, brush, scope.z, thing.where)) return;
    }
    if (const std::optional<Position> at = CellAt(anchor, scope.z, thing.where)) Paint(brush, *at);
  }

  // False if the shape is sound but covers no cell's centre.
  bool Fill(const Shape& shape, Canvas::Brush brush, int32_t z, Location where) {
    const auto [min, max] = shape.Extent();
    if (!CellAt(min, z, where) || !CellAt(max, z, where)) return true;
    const auto corners = static_cast<double>(shape.outline.size());
    if (!Spend((max.x - min.x + corners) * (max.y - min.y + 1), where)) return true;
    bool covered = false;
    shape.ForEachCell([&](int32_t x, int32_t y) {
      covered = true;
      return Paint(brush, {x, y, z});
    });
    return covered;
  }

  std::optional<Position> CellAt(Point point, int32_t z, Location where) {
    // Division can leave a point that is on a border a trifle short of it.
    constexpr double kSlack = 1e-7;
    const Point cell{std::floor(point.x + kSlack), std::floor(point.y + kSlack)};
    if (std::abs(cell.x) <= kFar && std::abs(cell.y) <= kFar) {
      return Position{static_cast<int32_t>(cell.x), static_cast<int32_t>(cell.y), z};
    }
    report_.Error(where, "the cell {},{} is past the limit of {} either way", cell.x, cell.y, kFar);
    return std::nullopt;
  }

  // Bounds the work that a small file can ask for with cells that hold nothing.
  bool Spend(double cells, Location where) {
    cells_ += cells;
    if (cells_ <= limits::kMaxTiledCells) return true;
    report_.Error(where, "this takes the map's layers and shapes past the limit of {} cells",
                  limits::kMaxTiledCells);
    stopped_ = true;
    return false;
  }

  bool Paint(Canvas::Brush brush, Position at) {
    stopped_ = !canvas_.Paint(brush, at);
    return !stopped_;
  }

  const source::File& file_;
  source::Report& report_;
  Library library_;
  Canvas& canvas_;
  Projection projection_;
  Tilesets tilesets_;
  int32_t width_ = 0;
  int32_t height_ = 0;
  bool infinite_ = false;
  double cells_ = 0;
  bool stopped_ = false;
};

}  // namespace

void ReadMap(const source::File& file, source::Files& files, Canvas& canvas) {
  MapReader(file, files, canvas).Read();
}

}  // namespace realmkeep::tiled
