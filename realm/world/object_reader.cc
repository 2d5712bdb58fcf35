#include "realm/world/object_reader.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/text.h"
#include "proto/interactions.pb.h"
#include "proto/kit.pb.h"
#include "proto/properties.pb.h"
#include "realm/world/source/expect.h"

namespace realmkeep::world {

using source::Element;
using source::Quoted;
using Kind = Element::Kind;

Vocabulary::Vocabulary(const PropertyTypes& property_types)
    : types(property_types),
      portal(types.FindByState(proto::Portal::default_instance())),
      marker(types.FindByState(proto::Marker::default_instance())),
      offers(types.FindByState(proto::Interactions::default_instance())),
      sprite(types.FindByState(proto::Sprite::default_instance())),
      spawner(types.FindByState(proto::Spawner::default_instance())) {}

ObjectSpec ObjectReader::ReadObject(const Element& node) {
  if (node.is(Kind::kText)) return {.prototype = ReadPrototypeName(node)};
  if (node.is(Kind::kTable)) return ReadTable(node, {"prototype", "id", "contents"});
  ReportWrongType(node, "a prototype's name or a table", report_);
  return {};
}

ObjectSpec ObjectReader::ReadPlacedObject(const Element& table) {
  return ReadTable(table, {"prototype", "id", "at", "contents"});
}

std::vector<ObjectSpec> ObjectReader::ReadContents(const Element& list) {
  std::vector<ObjectSpec> contents;
  contents.reserve(list.children.size());
  for (const Element& item : list.children) contents.push_back(ReadObject(item));
  return contents;
}

std::vector<Patch> ObjectReader::ReadProperties(const Element& table,
                                                std::initializer_list<std::string_view> structure) {
  std::vector<Patch> patches;
  for (const Element& entry : table.children) {
    if (const PropertyType* type = FindProperty(vocabulary_.types, entry.key)) {
      AddProperty(*type, entry, Spelling::kToml, patches);
    } else if (std::ranges::find(structure, entry.key) == structure.end()) {
      ReportUnknown(entry, structure);
    }
  }
  return patches;
}

void ObjectReader::AddProperty(const PropertyType& type, const Element& value, Spelling spelling,
                               std::vector<Patch>& patches) {
  if (const std::optional<Patch> patch = ReadProperty(type, value, spelling, report_)) {
    MergePatch(patches, *patch);
  }
  const Element* target = &type == vocabulary_.portal ? value.Find("dungeon") : nullptr;
  if (target != nullptr && target->is(Kind::kText) && !target->text.empty()) {
    vocabulary_.dungeons.Check(target->text, target->where, report_);
  }
  const Element* image = &type == vocabulary_.sprite ? value.Find("image") : nullptr;
  if (image != nullptr && image->is(Kind::kText) && !image->text.empty()) {
    vocabulary_.images.Note(image->text, image->where);
  }
  const Element* kind = &type == vocabulary_.spawner ? value.Find("prototype") : nullptr;
  if (kind != nullptr && !kind->text.empty() && !vocabulary_.prototypes.Find(kind->text)) {
    if (const std::optional<std::string> hint = vocabulary_.prototypes.Suggest(kind->text)) {
      report_.Warn(kind->where, "this Spawner will make nothing, as there is no prototype {}{}",
                   Quoted(kind->text), *hint);
    }
  }
  if (&type != vocabulary_.offers) return;
  for (const Element& name : value.children) {
    if (name.is(Kind::kText) && !name.text.empty()) {
      vocabulary_.interactions.Check(name.text, name.where, report_);
    }
  }
}

ObjectSpec ObjectReader::ReadTable(const Element& table,
                                   std::initializer_list<std::string_view> structure) {
  ObjectSpec spec{.patches = ReadProperties(table, structure)};
  if (const Element* name = Optional(table, "prototype", Kind::kText, report_)) {
    spec.prototype = ReadPrototypeName(*name);
  }
  if (const Element* id = Optional(table, "id", Kind::kText, report_)) spec.id = ReadId(*id);
  if (const Element* contents = Optional(table, "contents", Kind::kList, report_)) {
    spec.contents = ReadContents(*contents);
  }
  return spec;
}

std::string ObjectReader::ReadPrototypeName(const Element& name) {
  vocabulary_.prototypes.Check(name.text, name.where, report_);
  return name.text;
}

ObjectId ObjectReader::ReadId(const Element& text) {
  const std::optional<ObjectId> id = ObjectId::Parse(text.text);
  if (ids_ == nullptr) {
    report_.Error(text.key_where,
                  "an id names one object, so it belongs in an [[object]], not in a prototype or "
                  "a legend");
  } else if (!id) {
    report_.Error(text.where, "the id {} is not a UUID; make one with uuidgen", Quoted(text.text));
  } else if (!*id) {
    report_.Error(text.where, "the nil UUID is no object's id; make one with uuidgen");
  } else if (id->minted()) {
    report_.Error(text.where,
                  "the id {} has the form that the realm keeps for those it mints; make one with "
                  "uuidgen",
                  Quoted(text.text));
  } else {
    ids_->push_back({*id, text.where});
    return *id;
  }
  return {};
}

void ObjectReader::ReportUnknown(const Element& entry,
                                 std::initializer_list<std::string_view> structure) {
  std::vector<std::string_view> known = vocabulary_.types.Names();
  known.insert(known.end(), structure);
  const bool capital = absl::ascii_isupper(entry.key[0]);
  std::string hint = DidYouMean(entry.key, known);
  if (hint.empty() && !capital)
    hint = source::Alternatives(entry.key, structure) + ", or a property";
  report_.Error(entry.key_where, "unknown {} {}{}", capital ? "property" : "key", Quoted(entry.key),
                hint);
}

}  // namespace realmkeep::world
