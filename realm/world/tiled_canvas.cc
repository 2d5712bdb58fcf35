#include "realm/world/tiled_canvas.h"

#include <google/protobuf/message.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"
#include "realm/world/map_sprite.h"
#include "realm/world/source/toml.h"

namespace realmkeep::world {
namespace {

using source::Element;
using source::Quoted;
using tiled::Thing;
using Kind = Element::Kind;
using Shape = Meaning::Shape;

// Whether the table gives an object that property.
bool Gives(const Element& table, std::string_view property) {
  const Element* const entry = table.Find(property);
  return entry != nullptr && (entry->truth || !entry->is(Kind::kBool));
}

Shape UsualShape(const Thing& thing, const Meaning& meaning, const Element& properties,
                 bool has_prototype) {
  if (thing.kind == Thing::Kind::kLine) {
    return Gives(properties, "Obstacle") ? Shape::kEdges : Shape::kAnchor;
  }
  if (thing.kind != Thing::Kind::kShape) return Shape::kAnchor;
  if (Gives(meaning.properties, "Spawner")) {
    return meaning.properties.Find("Area") == nullptr ? Shape::kArea : Shape::kAnchor;
  }
  const bool fills = has_prototype || Gives(properties, "Obstacle") ||
                     Gives(properties, "Opaque") || Gives(meaning.properties, "Portal") ||
                     Gives(meaning.properties, "Barrier");
  return fills ? Shape::kFill : Shape::kAnchor;
}

// The entry `Area`.
Element RectangleOf(size_t width, size_t height, source::Location where) {
  Element area{.kind = Kind::kTable, .where = where, .key = "Area", .key_where = where};
  area.Add("width", Kind::kNumber, where).SetInteger(static_cast<int64_t>(width));
  area.Add("height", Kind::kNumber, where).SetInteger(static_cast<int64_t>(height));
  return area;
}

// The rectangle around some cells, which are sorted by row, and the entry `Area` for them.
std::pair<Bounds, Element> AreaOf(const std::vector<Position>& cells, source::Location where) {
  const auto [west, east] = std::ranges::minmax(cells, {}, &Position::x);
  const Bounds box{west.x, cells.front().y, east.x, cells.back().y};
  const size_t width = box.east - box.west + 1, height = box.south - box.north + 1;
  Element area = RectangleOf(width, height, where);
  if (cells.size() < width * height && width * height <= limits::kMaxAreaCells) {
    Element& rows = area.Add("rows", Kind::kList, where);
    for (size_t y = 0; y < height; ++y)
      rows.Add(rows.key, Kind::kText, where).text.assign(width, '.');
    for (const Position cell : cells)
      rows.children[cell.y - box.north].text[cell.x - box.west] = '#';
  }
  return {box, std::move(area)};
}

}  // namespace

void TiledCanvas::Read(const source::File& map, const std::string& project, source::Files& files,
                       Drafter& drafter) {
  TiledCanvas canvas(map, files, drafter);
  const std::string& path = canvas.rules_.project().empty() ? project : canvas.rules_.project();
  if (!path.empty()) canvas.project_ = *files.StartOf(path).path;
  tiled::ReadMap(map, path, files, canvas);
  drafter.hints().NoteRules(canvas.rules_.uses());
}

TiledCanvas::TiledCanvas(const source::File& map, source::Files& files, Drafter& drafter)
    : map_(map),
      files_(files),
      drafter_(drafter),
      vocabulary_(drafter.vocabulary()),
      report_(drafter.report()),
      rules_(files, vocabulary_, drafter.name()) {}

// A map that was made for another game may use the words `title` and `light` in senses of its own.
void TiledCanvas::Begin(const Thing& map, tiled::Point tile) {
  script_.emplace(files_, drafter_.name(), map);
  width_ = static_cast<size_t>(map.size.x);
  height_ = static_cast<size_t>(map.size.y);
  Environment& environment = drafter_.environment();
  const auto pixels = [](double side) {
    return static_cast<uint32_t>(std::clamp<double>(std::round(side), 1, limits::kMaxTilePixels));
  };
  environment.tile_width = pixels(tile.x);
  environment.tile_height = pixels(tile.y);

  const Element ruled = rules_.OfMap(map);
  for (const Element* title : {ruled.Find("title"), map.FindProperty("title")}) {
    const absl::Status status = title != nullptr ? drafter_.Entitle(*title) : absl::OkStatus();
    if (!status.ok()) report_.Warn(title->where, "\"title\" is ignored, as {}", MessageOf(status));
  }
  for (const Element* light : {ruled.Find("light"), map.FindProperty("light")}) {
    if (light == nullptr || !light->is(Kind::kText)) continue;
    const source::Report::Lenience lenience(report_, "it is ignored");
    drafter_.SetLight(*light);
  }
}

std::optional<tiled::Canvas::Brush> TiledCanvas::DefineTile(const Thing& tile) {
  const std::optional<Wording> wording = Word(tile);
  return wording ? std::optional(Define(*wording)) : std::nullopt;
}

bool TiledCanvas::PlaceObject(const Thing& object, const tiled::Footprint& footprint) {
  std::optional<Wording> wording = Word(object);
  if (!wording) return true;
  if (wording->shape == Shape::kArea) return PlaceArea(*std::move(wording), footprint);
  if (wording->shape == Shape::kEdges) return PlaceEdges(*wording, footprint);

  const Brush brush = Define(*wording);
  bool has_room = true;
  size_t cells = 0;
  const auto paint = [&](Position cell) {
    ++cells;
    has_room = Paint(brush, cell);
    return has_room;
  };
  wording->shape == Shape::kFill ? footprint.VisitCells(paint) : footprint.VisitAnchor(paint);
  if (cells > 1 && wording->is_shape_assumed && drafter_.Has(brush, "Spawner")) {
    drafter_.hints().NoteCrowdOfSpawners(object);
  }
  return has_room;
}

bool TiledCanvas::PlaceArea(Wording wording, const tiled::Footprint& footprint) {
  std::vector<Position> cells;
  footprint.VisitCells([&](Position cell) {
    cells.push_back(cell);
    return cells.size() <= limits::kMaxAreaCells;
  });
  if (cells.empty()) return true;
  auto [box, area] = AreaOf(cells, footprint.where);
  if (std::cmp_greater(int64_t{box.east - box.west + 1} * (box.south - box.north + 1),
                       limits::kMaxAreaCells)) {
    report_.Error(footprint.where, "the rectangle around this area is past the limit of {} cells",
                  limits::kMaxAreaCells);
    return true;
  }
  Overlay(wording.properties, std::move(area));
  return Paint(Define(wording), {box.west, box.north, footprint.z});
}

// Each piece stands on the cell to the south or the east of its edge.
bool TiledCanvas::PlaceEdges(const Wording& wording, const tiled::Footprint& footprint) {
  const auto brush_for = [&](const char* side) {
    Wording piece = wording;
    Element barrier{.kind = Kind::kTable, .where = footprint.where, .key = "Barrier"};
    barrier.Add("no_entry", Kind::kText, barrier.where).text = side;
    barrier.Add("no_exit", Kind::kText, barrier.where).text = side;
    Overlay(piece.properties, std::move(barrier));
    for (const char* whole_cell : {"Obstacle", "Opaque"}) {
      std::erase_if(piece.properties.children,
                    [&](const Element& it) { return it.key == whole_cell; });
      if (!piece.prototype.empty()) piece.properties.Add(whole_cell, Kind::kBool, footprint.where);
    }
    return Define(piece);
  };
  const Brush north = brush_for("n"), west = brush_for("w");
  bool has_room = true;
  footprint.VisitEdges([&](tiled::Footprint::Edge edge) {
    has_room = Paint(edge.is_north ? north : west, edge.cell);
    return has_room;
  });
  return has_room;
}

void TiledCanvas::AddImageLayer(const Thing& layer, int32_t z, bool repeat_x, bool repeat_y) {
  const Meaning meaning = MeaningOf(layer);
  if (meaning.hidden.value_or(false) || meaning.ignore.value_or(false)) return;
  const source::Report::Lenience lenience(report_, "it is not shown");
  drafter_.AddImageLayer(SpriteOf(layer.picture, meaning, layer.where),
                         {"", z, repeat_x, repeat_y});
}

Meaning TiledCanvas::MeaningOf(const Thing& thing) {
  Meaning meaning = rules_.Of(thing);
  if (const std::optional<Element> effects = script_->Call(thing)) {
    const size_t errors = report_.errors();
    meaning.Add(*effects, {}, vocabulary_, report_);
    if (report_.errors() != errors) script_->Stop();
  }
  return meaning;
}

std::optional<TiledCanvas::Wording> TiledCanvas::Word(const Thing& thing) {
  const Meaning meaning = MeaningOf(thing);
  if (meaning.ignore.value_or(false)) {
    drafter_.hints().Note(thing, {.settles_collision = true, .settles_warp = true});
    return std::nullopt;
  }
  Wording wording{PrototypeOf(thing, meaning), {.kind = Kind::kTable, .where = thing.where}};
  Element& table = wording.properties;
  const bool has_prototype = !wording.prototype.empty();
  const auto mark = [&](std::string_view property, std::optional<bool> has) {
    if (has && (*has || has_prototype)) table.Add(property, Kind::kBool, thing.where).truth = *has;
  };
  // A shape that has a prototype is what that says, though it lie in a layer that collides.
  const bool collides = thing.solid && (thing.kind == Thing::Kind::kTile || !has_prototype);
  mark("Obstacle", collides && !meaning.solid ? true : meaning.solid);
  mark("Opaque", meaning.opaque);
  if (!thing.picture.clip.image.empty() && !meaning.hidden.value_or(false) &&
      vocabulary_.sprite != nullptr) {
    table.children.push_back(SpriteOf(thing.picture, meaning, thing.where));
    wording.has_picture = true;
  }
  for (const Element& entry : meaning.properties.children) Overlay(table, entry);
  for (const Element* custom : thing.properties) {
    if (std::optional<Element> entry = Interpret(*custom)) Overlay(table, *std::move(entry));
  }

  drafter_.hints().Note(
      thing,
      {.settles_collision = has_prototype || meaning.solid || meaning.shape == Shape::kEdges ||
                            table.Find("Obstacle") != nullptr || Gives(table, "Barrier"),
       .settles_warp = has_prototype || table.Find("Portal") != nullptr ||
                       !meaning.properties.children.empty()});
  // That is how The Mana World and its kin write "anywhere".
  const bool is_everywhere = thing.kind == Thing::Kind::kPoint && thing.cell &&
                             thing.cell->x == 0 && thing.cell->y == 0 && !meaning.shape;
  if (is_everywhere && Gives(meaning.properties, "Spawner") && table.Find("Area") == nullptr &&
      width_ * height_ > 0 && width_ * height_ <= limits::kMaxAreaCells) {
    table.children.push_back(RectangleOf(width_, height_, thing.where));
  }
  wording.shape = meaning.shape.value_or(UsualShape(thing, meaning, table, has_prototype));
  wording.is_shape_assumed = !meaning.shape;
  AimPortal(thing, Gives(meaning.properties, "Portal"), table);
  return wording;
}

std::string TiledCanvas::PrototypeOf(const Thing& thing, const Meaning& meaning) {
  if (meaning.prototype) {
    const std::string& name = meaning.prototype->text;
    if (!name.empty()) vocabulary_.prototypes.Check(name, meaning.prototype->where, report_);
    return name;
  }
  if (thing.class_name == nullptr) return "";
  const std::string& name = thing.class_name->text;
  if (vocabulary_.prototypes.Find(name)) return name;
  if (meaning.solid || !meaning.properties.children.empty() || MapHints::Knows(name)) return "";
  if (const std::string hint = vocabulary_.prototypes.Suggest(name).value_or(""); !hint.empty()) {
    report_.Warn(thing.class_name->where, "the class {} names no prototype{}", Quoted(name), hint);
  }
  return "";
}

std::optional<Element> TiledCanvas::Interpret(const Element& custom) {
  Element entry = source::ExpandDottedKey(custom);
  const PropertyType* type = FindProperty(vocabulary_.types, entry.key);
  if (type == nullptr) {
    const bool dotted = entry.key != custom.key;
    const std::string hint = dotted ? DidYouMean(entry.key, vocabulary_.types.Names()) : "";
    if (!hint.empty()) {
      report_.Warn(custom.key_where, "{} is ignored, as there is no property {}{}",
                   Quoted(custom.key), Quoted(entry.key), hint);
    }
    return std::nullopt;
  }
  if (entry.is(Kind::kText)) {
    // A property that was added in Tiled and given no value.
    if (entry.text.empty()) entry.text = "{}";
    if (std::optional<Element> parsed = source::ParseTomlValue(entry)) entry = *std::move(parsed);
  }
  DropForeignFields(*type, entry);
  // Maps made for other games use words such as Health in senses of their own.
  for (const Element& field : entry.children) {
    if (type->origin != internal::Origin::kKit || !entry.is(Kind::kTable)) break;
    if (type->defaults->GetDescriptor()->FindFieldByName(field.key) != nullptr) continue;
    report_.Warn(custom.key_where, "{} is ignored, as the kit's {} has no field {}",
                 Quoted(custom.key), entry.key, Quoted(field.key));
    return std::nullopt;
  }
  if (entry.is(Kind::kTable) || entry.is(Kind::kBool)) return entry;
  report_.Warn(custom.key_where, "{} is ignored; to set a field, name it as in \"{}.FIELD\"",
               Quoted(custom.key), custom.key);
  return std::nullopt;
}

// A project's classes may have been made for another game, and no map shows their defaults. And a
// map may have a Light or a Facing for its own game, with values that make no sense here.
void TiledCanvas::DropForeignFields(const PropertyType& type, Element& entry) {
  constexpr std::array<std::string_view, 5> kEverydayWords{"Animations", "Area", "Barrier",
                                                           "Facing", "Light"};
  const bool may_be_foreign =
      type.origin == internal::Origin::kKit && std::ranges::count(kEverydayWords, type.name) > 0;
  if (!entry.is(Kind::kTable)) return;
  std::erase_if(entry.children, [&](const Element& field) {
    const bool is_default = field.where.path != nullptr && *field.where.path == project_;
    const bool is_known = type.defaults->GetDescriptor()->FindFieldByName(field.key) != nullptr;
    if (!is_default && !(may_be_foreign && is_known)) return false;
    const Element alone{.kind = Kind::kTable, .where = field.where, .children = {field}};
    source::Report trial;
    ReadProperty(type, alone, Spelling::kText, trial);
    if (trial.errors() == 0) return false;
    report_.Warn(field.where, "this {} is ignored: {}", is_default ? "default" : "value",
                 trial.findings().front().message);
    return true;
  });
}

// Takes the path of a map for the name of its dungeon. Real games have warps to maps that they do
// not ship, so one that a rule has made is left out with a warning.
void TiledCanvas::AimPortal(const Thing& thing, bool is_by_rule, Element& properties) {
  Element* const portal = properties.Find("Portal");
  if (portal != nullptr && is_by_rule) portal->key_where = thing.where;
  Element* const target = portal != nullptr ? portal->Find("dungeon") : nullptr;
  if (target == nullptr || target->text.empty() || vocabulary_.dungeons.Find(target->text)) return;
  for (const std::string& path : {files_.Resolve(map_, target->text), target->text}) {
    if (std::string name = DungeonNameOf(path); vocabulary_.dungeons.Find(name)) {
      target->text = std::move(name);
      return;
    }
  }
  if (!is_by_rule) return;
  report_.Warn(thing.where, "this warp is left out, as there is no dungeon {}",
               Quoted(target->text));
  std::erase_if(properties.children, [](const Element& entry) { return entry.key == "Portal"; });
}

tiled::Canvas::Brush TiledCanvas::Define(const Wording& wording) {
  ObjectSpec spec{.prototype = wording.prototype};
  ObjectReader reader(vocabulary_, report_);
  for (const Element& entry : wording.properties.children) {
    if (const PropertyType* type = FindProperty(vocabulary_.types, entry.key)) {
      reader.AddProperty(*type, entry, Spelling::kText, spec.patches);
    }
  }
  for (Patch& patch : spec.patches) {
    const bool replaces = wording.has_picture && !spec.prototype.empty() && !patch.removed;
    if (replaces && patch.type == vocabulary_.sprite) patch.fields |= FieldsOfOneImage();
  }
  return drafter_.Define(std::move(spec), Drafter::OriginOf(wording.properties));
}

}  // namespace realmkeep::world
