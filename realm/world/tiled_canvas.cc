#include "realm/world/tiled_canvas.h"

#include <google/protobuf/message.h>

#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "realm/world/source/toml.h"

namespace realmkeep::world {
namespace {

using source::Element;
using source::Quoted;
using Kind = Element::Kind;

// Adds `entry` to `table`. Tables merge, `true` leaves one as it is, and all else replaces.
void Overlay(Element& table, Element entry) {
  Element* known = table.Find(entry.key);
  if (known == nullptr) {
    table.children.push_back(std::move(entry));
  } else if (known->is(Kind::kTable) && entry.is(Kind::kTable)) {
    known->key_where = entry.key_where;
    for (Element& inner : entry.children) Overlay(*known, std::move(inner));
  } else if (!known->is(Kind::kTable) || !entry.truth) {
    *known = std::move(entry);
  }
}

void AddSprite(const tiled::Picture& picture, Element& table) {
  Element& sprite = table.Add("Sprite", Kind::kTable, table.where);
  sprite.Add("image", Kind::kText, table.where).text = picture.image;
  for (const auto& [key, pixels] : {std::pair("x", picture.x),
                                    {"y", picture.y},
                                    {"width", picture.width},
                                    {"height", picture.height}}) {
    sprite.Add(key, Kind::kNothing, table.where).SetInteger(pixels);
  }
}

}  // namespace

tiled::Canvas::Brush TiledCanvas::Define(const tiled::Thing& thing) {
  Element table{.kind = Kind::kTable, .where = thing.where};
  if (thing.solid) table.Add("Obstacle", Kind::kTable, thing.where);
  if (!thing.picture.image.empty() && vocabulary_.sprite != nullptr) {
    AddSprite(thing.picture, table);
  }
  for (const Element* custom : thing.properties) {
    if (std::optional<Element> entry = Interpret(*custom)) Overlay(table, *std::move(entry));
  }
  ObjectSpec spec{.prototype = PrototypeOf(thing)};
  ObjectReader reader(vocabulary_, report_);
  for (const Element& entry : table.children) {
    if (const PropertyType* type = FindProperty(vocabulary_.types, entry.key)) {
      reader.AddProperty(*type, entry, Spelling::kText, spec.patches);
    }
  }
  const bool fills = !spec.prototype.empty();
  return {drafter_.Define(std::move(spec), Drafter::OriginOf(table)), fills};
}

// A map that was made for another game may use the word in a sense of its own.
void TiledCanvas::Entitle(const Element& title) {
  const absl::Status status = drafter_.Entitle(title);
  if (!status.ok()) report_.Warn(title.where, "\"title\" is ignored, as {}", MessageOf(status));
}

std::string TiledCanvas::PrototypeOf(const tiled::Thing& thing) {
  if (thing.class_name == nullptr) return "";
  const std::string& name = thing.class_name->text;
  if (vocabulary_.prototypes.Find(name)) return name;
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

}  // namespace realmkeep::world
