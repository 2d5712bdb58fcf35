#include "realm/world/tiled/map.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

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
  std::vector<Thing::Layer> layers;
  std::vector<const Element*> properties;
  bool solid = false;
  bool hidden = false;
  Glaze glaze;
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

bool IsHidden(const Fields& layer_or_object) { return !layer_or_object.Flag("visible", true); }

// The object's area or line, if it has one. Text has none, nor has what has no size.
std::optional<Shape> ShapeOf(const Fields& object) {
  if (Has(object, "point") || Has(object, "text")) return std::nullopt;
  Shape shape;
  for (const std::string_view points : {"polyline", "polygon"}) {
    if (!Has(object, points)) continue;
    for (const Fields& point : object.Tables(points)) {
      shape.outline.push_back({point.Number("x"), point.Number("y")});
    }
    if (shape.outline.empty()) return std::nullopt;
    return shape;
  }
  const Point size{object.Number("width"), object.Number("height")};
  if (size == Point()) return std::nullopt;
  shape.outline = {{0, 0}, {size.x, 0}, size, {0, size.y}};
  if (Has(object, "ellipse")) shape.form = Shape::Form::kEllipse;
  if (Has(object, "capsule")) shape.form = Shape::Form::kCapsule;
  return shape;
}

// To the nearest whole cell. Half a cell, a common offset for decoration, moves nothing.
double WholeCells(double offset) {
  return std::copysign(std::ceil(std::abs(offset) - 0.5), offset);
}

// A tile, as a global id names it.
struct TileRef {
  const Tile* details() const {
    const auto found = tileset->tiles.find(id);
    return found != tileset->tiles.end() ? &found->second : nullptr;
  }

  const Tileset* tileset = nullptr;
  uint32_t id = 0;
  // With its flips.
  uint32_t gid = 0;
};

// An object, with its template and its tile.
struct Instance {
  Fields fields;
  const Template* original = nullptr;
  std::optional<TileRef> tile;
  // In cells: as the file has it, and then moved into its tile.
  Point position;
  Point anchor;
};

class MapReader {
 public:
  MapReader(const source::File& file, source::Files& files, Canvas& canvas)
      : file_(file),
        report_(files.report()),
        library_(files),
        custom_(library_.CustomReaderFor(file)),
        surveyor_(report_),
        canvas_(canvas) {
    custom_.locate_object = [this](int64_t id) { return Locate(id); };
  }

  void Read(const std::string& project) {
    if (!project.empty()) library_.ReadProject(project);
    map_ = library_.Parse(file_, "map");
    if (!map_ || !ReadGrid(*map_)) return;
    for (const Fields& entry : map_->Tables("tilesets"))
      library_.AddTileset(file_, entry, tilesets_);

    Thing whole{.where = map_->node().where,
                .class_name = map_->Find("class"),
                .size = {static_cast<double>(width_), static_cast<double>(height_)}};
    const std::vector<Element> properties = custom_.Read(*map_);
    Inherit(DefaultsOf(whole.class_name), whole.properties);
    Inherit(properties, whole.properties);
    canvas_.Begin(whole, projection_.tile());
    for (const Fields& layer : map_->Tables("layers")) ReadLayer(layer, {});
  }

 private:
  // By global tile id.
  using Palette = absl::flat_hash_map<uint32_t, std::optional<Canvas::Brush>>;

  bool is_stopped() const { return is_full_ || surveyor_.is_spent(); }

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
    infinite_ = map.Flag("infinite");
    if (!infinite_ && width_ > 0 && height_ > 0) canvas_.Cover({0, 0, width_ - 1, height_ - 1});
    return true;
  }

  const std::vector<Element>& DefaultsOf(const Element* class_name) {
    const auto [entry, is_new] =
        defaults_.try_emplace(class_name != nullptr ? class_name->text : "");
    if (is_new) entry->second = custom_.DefaultsOf(class_name);
    return entry->second;
  }

  // `properties` are the layer's, and must outlive the result.
  Scope Enter(const Fields& layer, const std::vector<Element>& properties, Scope scope) {
    const Element* const class_name = layer.Find("class");
    scope.layers.push_back({layer.Text("name"), class_name != nullptr ? class_name->text : ""});
    for (const std::vector<Element>* some : {&DefaultsOf(class_name), &properties}) {
      Inherit(*some, scope.properties);
      scope.solid = Solidity(*some).value_or(scope.solid);
      if (const auto z = std::ranges::find(*some, "z", &Element::key); z != some->end()) {
        scope.z = static_cast<int32_t>(
            ReadLooseInteger(*z, -limits::kMaxLevel, limits::kMaxLevel, report_).value_or(0));
      }
    }
    scope.hidden |= IsHidden(layer);
    scope.glaze = scope.glaze.Under(layer);
    scope.offset = scope.offset + Point{layer.Number("x"), layer.Number("y")} +
                   projection_.ScreenToCells({layer.Number("offsetx"), layer.Number("offsety")});
    return scope;
  }

  void ReadLayer(const Fields& layer, const Scope& outer) {
    const std::vector<Element> properties = custom_.Read(layer);
    const Scope scope = Enter(layer, properties, outer);
    const std::string type = layer.Text("type");
    if (type == "tilelayer") {
      ReadTileLayer(layer, scope);
    } else if (type == "objectgroup") {
      for (const Fields& object : layer.Tables("objects")) ReadObject(object, scope);
    } else if (type == "imagelayer") {
      ReadImageLayer(layer, scope);
    } else if (type == "group") {
      for (const Fields& inner : layer.Tables("layers")) ReadLayer(inner, scope);
    } else {
      constexpr std::array<std::string_view, 4> kTypes{"tilelayer", "objectgroup", "imagelayer",
                                                       "group"};
      report_.Error(layer.Where("type"), "unknown layer type {}{}", Quoted(type),
                    source::Alternatives(type, kTypes));
    }
    if (type != "group") ++layers_below_;
  }

  void ReadImageLayer(const Fields& layer, const Scope& scope) {
    const Element* const image = layer.Find("image");
    if (image == nullptr || scope.hidden || !projection_.is_upright()) return;
    Thing thing = ThingIn(scope, Thing::Kind::kImage, layer.node().where);
    thing.picture = WholePicture(library_.FindImage(file_, *image), layer);
    if (thing.picture.clip.image.empty()) return;
    // Unlike those of other layers, its x and y are pixels.
    const Point place{layer.Number("x"), layer.Number("y")};
    thing.picture.offset = scope.offset - place + projection_.ScreenToCells(place);
    thing.picture.glaze = scope.glaze;
    thing.picture.layer = layers_below_;
    canvas_.AddImageLayer(thing, scope.z, layer.Flag("repeatx"), layer.Flag("repeaty"));
  }

  void ReadTileLayer(const Fields& layer, const Scope& scope) {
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
    if (is_stopped() || report_.errors() != errors) return false;
    const Location where = block.node().where;
    const auto gids = ReadTileData(layer, block, width * height, report_);
    if (!gids || !surveyor_.Spend(static_cast<double>(gids->size()), where)) return false;
    if (gids->empty()) return true;

    const Point span{static_cast<double>(width - 1), static_cast<double>(height - 1)};
    const Point shift{WholeCells(scope.offset.x), WholeCells(scope.offset.y)};
    const std::optional<Position> first = surveyor_.CellAt(corner + shift, scope.z, where);
    const auto last =
        first ? surveyor_.CellAt(corner + shift + span, scope.z, where) : std::nullopt;
    if (!last) return false;
    if (infinite_) canvas_.Cover({first->x, first->y, last->x, last->y});

    auto next = gids->begin();
    for (Position at = *first; at.y <= last->y; ++at.y) {
      for (at.x = first->x; at.x <= last->x; ++at.x) {
        const uint32_t gid = *next++;
        if (WithoutFlags(gid) == 0) continue;
        const auto [entry, is_new] = palette.try_emplace(gid);
        if (is_new) {
          const std::optional<TileRef> tile = FindTile(tilesets_, gid, where);
          if (!tile) return false;
          entry->second = canvas_.DefineTile(LaidTile(*tile, scope, scope.offset - shift, where));
        }
        is_full_ = entry->second && !canvas_.Paint(*entry->second, at);
        if (is_full_) return false;
      }
    }
    return true;
  }

  static Thing ThingIn(const Scope& scope, Thing::Kind kind, Location where) {
    return {.kind = kind,
            .where = where,
            .layers = scope.layers,
            .properties = scope.properties,
            .solid = scope.solid};
  }

  std::optional<TileRef> FindTile(const Tilesets& tilesets, uint32_t gid, Location where) {
    const auto after = tilesets.upper_bound(WithoutFlags(gid));
    if (after == tilesets.begin()) {
      report_.Error(where, "the tile id {} belongs to no tileset", WithoutFlags(gid));
      return std::nullopt;
    }
    const auto [first_gid, tileset] = *std::prev(after);
    return TileRef{tileset, WithoutFlags(gid) - first_gid, gid};
  }

  void ApplyClass(const Element* class_name, Thing& thing) {
    thing.class_name = class_name;
    thing.solid |= Solidity(DefaultsOf(class_name)).value_or(false);
    Inherit(DefaultsOf(class_name), thing.properties);
  }

  // Gives `thing` what its tile has, but for the class.
  void ApplyTile(const TileRef& tile, const Scope& scope, Thing& thing) const {
    thing.tileset = tile.tileset->name;
    thing.tile = tile.id;
    if (const Tile* const details = tile.details()) {
      const std::optional<bool> own = Solidity(details->properties);
      thing.solid = scope.solid || details->has_collision_shape || own.value_or(thing.solid);
      Inherit(details->properties, thing.properties);
    }
    if (scope.hidden) return;
    thing.picture = tile.tileset->PictureOf(tile.id);
    thing.picture.Flip(tile.gid);
    thing.picture.glaze = scope.glaze;
    thing.picture.layer = layers_below_;
  }

  // `nudge` is what the layer's offset has beyond whole cells.
  Thing LaidTile(const TileRef& tile, const Scope& scope, Point nudge, Location where) {
    Thing thing = ThingIn(scope, Thing::Kind::kTile, where);
    ApplyClass(tile.details() != nullptr ? tile.details()->class_name : nullptr, thing);
    ApplyTile(tile, scope, thing);
    Point box = thing.picture.pixels;
    if (thing.picture.flip_diagonal) std::swap(box.x, box.y);
    if (tile.tileset->fits_grid) box = projection_.tile();
    Fit(*tile.tileset, box, {0, 1}, nudge, thing.picture);
    return thing;
  }

  // Sizes and moves a picture so that it fills a box of so many pixels. The point `alignment` of
  // that lies at `anchor`, which counts from the south-west corner of the cell.
  void Fit(const Tileset& tileset, Point box, Point alignment, Point anchor,
           Picture& picture) const {
    Point own = picture.pixels;
    if (picture.flip_diagonal) std::swap(own.x, own.y);
    if (!projection_.is_upright() || own.x <= 0 || own.y <= 0 || box.x <= 0 || box.y <= 0) return;
    Point scale{box.x / own.x, box.y / own.y};
    if (tileset.keeps_proportions) scale.x = scale.y = std::min(scale.x, scale.y);
    const Point drawn{own.x * scale.x, own.y * scale.y};
    const Point corner{(box.x - drawn.x) / 2 - alignment.x * box.x + tileset.offset.x * scale.x,
                       (box.y + drawn.y) / 2 - alignment.y * box.y + tileset.offset.y * scale.y};
    picture.offset =
        anchor + projection_.ScreenToCells(Transform::Clockwise(picture.rotation)(corner));
    const Point cells{drawn.x / projection_.tile().x, drawn.y / projection_.tile().y};
    if (cells != Point{1, own.y / own.x}) picture.size = cells;
  }

  Point AlignmentOf(const TileRef& tile) const {
    return tile.tileset->alignment.value_or(projection_.default_alignment());
  }

  std::optional<Instance> Instantiate(const Fields& own, const Scope& scope) {
    Instance object{own};
    if (!own.Text("template").empty()) {
      object.original = library_.FindTemplate(file_, own);
      if (object.original == nullptr) return std::nullopt;
      object.fields = own.Over(object.original->object);
    }
    object.position = scope.offset + projection_.ObjectToCells({own.Number("x"), own.Number("y")});
    object.anchor = object.position;
    const auto gid = static_cast<uint32_t>(object.fields.Integer("gid", INT32_MIN, UINT32_MAX));
    if (WithoutFlags(gid) == 0) return object;
    object.tile =
        FindTile(Has(own, "gid") ? tilesets_ : object.original->tilesets, gid, own.node().where);
    if (!object.tile) return std::nullopt;
    object.anchor = object.anchor + projection_.IntoTile(AlignmentOf(*object.tile),
                                                         object.fields.Number("rotation"));
    return object;
  }

  static const Element* ClassOf(const Fields& own, const Instance& object) {
    if (own.Class() != nullptr) return own.Class();
    if (object.original != nullptr && object.original->object.Class() != nullptr) {
      return object.original->object.Class();
    }
    const Tile* const tile = object.tile ? object.tile->details() : nullptr;
    return tile != nullptr ? tile->class_name : nullptr;
  }

  void ReadObject(const Fields& own, const Scope& scope) {
    const std::optional<Instance> object = is_stopped() ? std::nullopt : Instantiate(own, scope);
    if (!object) return;
    const Fields& fields = object->fields;
    Footprint footprint{surveyor_,
                        own.node().where,
                        scope.z,
                        object->anchor,
                        object->tile ? std::nullopt : ShapeOf(fields),
                        Has(fields, "polyline")};
    const double rotation = fields.Number("rotation");
    if (footprint.shape) {
      footprint.shape->anchor = object->anchor;
      footprint.shape->to_cells = projection_.ShapeToCells(rotation);
    }

    Thing thing = ThingIn(scope, KindOf(*object, footprint), footprint.where);
    thing.name = fields.Text("name");
    thing.cell = CellOf(object->anchor, scope.z);
    const Point box{fields.Number("width"), fields.Number("height")};
    thing.size = projection_.ObjectToCells(box);
    ApplyClass(ClassOf(own, *object), thing);
    if (object->tile) ApplyTile(*object->tile, scope, thing);
    const auto apply = [&](const std::vector<Element>& properties) {
      Inherit(properties, thing.properties);
      thing.solid = Solidity(properties).value_or(thing.solid);
    };
    if (object->original != nullptr) apply(object->original->properties);
    const std::vector<Element> properties = custom_.Read(own);
    apply(properties);
    thing.solid &= thing.kind != Thing::Kind::kPoint;

    if (IsHidden(fields)) thing.picture = {};
    if (object->tile && thing.cell) {
      Picture& picture = thing.picture;
      picture.glaze = picture.glaze.Under(fields);
      picture.rotation = std::fmod(rotation, 360);
      const Point corner{static_cast<double>(thing.cell->x), thing.cell->y + 1.0};
      Fit(*object->tile->tileset, box.x > 0 && box.y > 0 ? box : picture.pixels,
          AlignmentOf(*object->tile), object->position - corner, picture);
    }
    is_full_ = !canvas_.PlaceObject(thing, footprint);
  }

  static Thing::Kind KindOf(const Instance& object, const Footprint& footprint) {
    if (object.tile) return Thing::Kind::kTile;
    if (!footprint.shape) return Thing::Kind::kPoint;
    return footprint.is_open ? Thing::Kind::kLine : Thing::Kind::kShape;
  }

  // It leaves a cell past the limits to be reported when something is put there.
  static std::optional<Position> CellOf(Point point, int32_t z) {
    source::Report unheard;
    return Surveyor(unheard).CellAt(point, z, {});
  }

  // An object may refer to a later one, so the first reference has them all looked for.
  std::optional<Position> Locate(int64_t id) {
    if (!cells_by_id_) {
      cells_by_id_.emplace();
      for (const Fields& layer : map_->Tables("layers")) NoteObjects(layer, {});
    }
    const auto found = cells_by_id_->find(static_cast<double>(id));
    return found != cells_by_id_->end() ? found->second : std::nullopt;
  }

  void NoteObjects(const Fields& layer, const Scope& outer) {
    const std::vector<Element> properties = CustomReader().Read(layer);
    const Scope scope = Enter(layer, properties, outer);
    for (const Fields& inner : layer.Tables("layers")) NoteObjects(inner, scope);
    for (const Fields& own : layer.Tables("objects")) {
      if (const std::optional<Instance> object = Instantiate(own, scope)) {
        cells_by_id_->emplace(own.Number("id"), CellOf(object->anchor, scope.z));
      }
    }
  }

  const source::File& file_;
  source::Report& report_;
  Library library_;
  CustomReader custom_;
  Surveyor surveyor_;
  Canvas& canvas_;

  std::optional<Fields> map_;
  Projection projection_;
  Tilesets tilesets_;
  int32_t width_ = 0;
  int32_t height_ = 0;
  bool infinite_ = false;

  // By the name of the class.
  std::map<std::string, std::vector<Element>> defaults_;
  std::optional<absl::flat_hash_map<double, std::optional<Position>>> cells_by_id_;
  uint32_t layers_below_ = 0;
  bool is_full_ = false;
};

}  // namespace

const Element* Thing::FindProperty(std::string_view key) const {
  const auto found = std::ranges::find(properties.rbegin(), properties.rend(), key, &Element::key);
  if (found != properties.rend()) return *found;
  const size_t dot = key.rfind('.');
  const Element* const owner = dot != key.npos ? FindProperty(key.substr(0, dot)) : nullptr;
  return owner != nullptr ? owner->Find(key.substr(dot + 1)) : nullptr;
}

void ReadMap(const source::File& file, const std::string& project, source::Files& files,
             Canvas& canvas) {
  MapReader(file, files, canvas).Read(project);
}

}  // namespace realmkeep::tiled
