#include "realm/report/object_toml.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "dungeon/events.h"
#include "dungeon/objects/character.h"
#include "dungeon/save/store_codec.h"
#include "dungeon/schema/value.h"
#include "proto/serialized.h"
#include "realm/report/kit_fields.h"
#include "realm/report/toml_text.h"

namespace realmkeep {
namespace {

using proto::Value;

constexpr size_t kLineWidth = 100;

const Message* StateIn(std::span<const PropertyState> properties, const PropertyType* type) {
  const auto found = std::ranges::find(properties, type, &PropertyState::type);
  return found == properties.end() ? nullptr : found->state;
}

// A file must give a script's field a value of the same kind as its default.
bool CanReplace(const Value& value, const Value& usual) {
  const auto kind = [](const Value& of) {
    return of.has_real() ? Value::kInteger : of.kind_case();
  };
  return kind(value) == kind(usual);
}

}  // namespace

std::string ObjectWording::Inline() const {
  if (is_bare() && !prototype.empty()) return prototype;
  std::vector<std::string> entries = overrides;
  if (!prototype.empty()) entries.insert(entries.begin(), "prototype = " + prototype);
  if (contents) entries.push_back("contents = " + toml_text::List(*contents));
  return toml_text::Table(entries);
}

std::string ObjectWording::Lines() const {
  std::string lines;
  for (const std::string& entry : overrides) lines += entry + '\n';
  if (!contents) return lines;
  const std::string line = "contents = " + toml_text::List(*contents);
  if (line.size() <= kLineWidth) return lines + line + '\n';
  return lines + fmt::format("contents = [\n  {},\n]\n", fmt::join(*contents, ",\n  "));
}

bool ObjectToml::Belongs(Slot slot) {
  if (IsCharacter(core_.table.id(slot))) {
    Note(slot, "left out: players' characters, with all that they carry");
    return false;
  }
  if (core_.table.PassportOf(slot) != nullptr) {
    Note(slot, "left out: visitors from linked realms, with all that they hold");
    return false;
  }
  if (IsOffspring(core_, slot)) {
    Note(slot, "left out: what spawners have made, and will make again");
    return false;
  }
  return true;
}

ObjectWording ObjectToml::Word(Slot slot) {
  const Prototype* prototype = &core_.table.PrototypeOf(slot);
  if (!core_.catalog->Find(prototype->name).ok()) {
    Note(slot, fmt::format("spelled out in full: {}, which is no longer a prototype",
                           toml_text::String(prototype->name)));
    prototype = &(*core_.catalog)[0];
  }
  ObjectWording wording{.overrides = Overrides(slot, prototype->properties)};
  if (!prototype->name.empty()) wording.prototype = toml_text::String(prototype->name);
  if (const ObjectId id = core_.table.id(slot); !id.minted()) {
    wording.overrides.insert(wording.overrides.begin(), "id = " + toml_text::String(id.ToString()));
    wording.has_id = true;
  }
  NoteWhatBeginsAnew(slot);

  const std::vector<Slot> contents = ContentsOf(slot);
  if (AreAsSpecified(contents, prototype->contents)) return wording;
  wording.contents.emplace();
  for (const Slot item : contents) {
    const ObjectWording inner = Word(item);
    wording.contents->push_back(inner.Inline());
    wording.has_id |= inner.has_id;
  }
  return wording;
}

std::vector<Slot> ObjectToml::ContentsOf(Slot holder) {
  std::vector<Slot> contents;
  for (Slot item = core_.table[holder].first_child; item != kNoSlot;
       item = core_.table[item].next) {
    if (Belongs(item)) contents.push_back(item);
  }
  return contents;
}

bool ObjectToml::AreAsSpecified(std::span<const Slot> objects,
                                const std::vector<ObjectSpec>& specs) {
  return std::ranges::equal(objects, specs, [&](Slot slot, const ObjectSpec& spec) {
    const Prototype& prototype = core_.table.PrototypeOf(slot);
    if (prototype.name != spec.prototype || !core_.table.id(slot).minted()) return false;
    OwnState specified(prototype);
    for (const Patch& patch : spec.patches) {
      specified.Exchange(*patch.type, PatchedProperty(prototype, patch).value());
    }
    NoteWhatBeginsAnew(slot);
    return Overrides(slot, specified.properties).empty() &&
           AreAsSpecified(ContentsOf(slot), spec.contents ? *spec.contents : prototype.contents);
  });
}

std::vector<std::string> ObjectToml::Overrides(Slot slot, Properties base) {
  std::vector<std::string> entries;
  for (const PropertyState& property : core_.table.PropertiesOf(slot)) {
    const PropertyType& type = *property.type;
    const Message* const inherited = StateIn(base, &type);
    if (property.state == nullptr || IsManagedByKit(core_, slot, type)) continue;
    if (type.inert) {
      Note(slot, fmt::format("left out: {}, which no script defines", type.name));
      continue;
    }
    const std::vector<std::string> fields =
        FieldOverrides(slot, property, inherited != nullptr ? *inherited : *type.defaults);
    if (fields.size() == 1) {
      entries.push_back(type.name + "." + fields[0]);
    } else if (!fields.empty() || inherited == nullptr) {
      entries.push_back(type.name + " = " + toml_text::Table(fields));
    }
  }
  for (const PropertyState& inherited : base) {
    const PropertyType& type = *inherited.type;
    if (inherited.state != nullptr && core_.table.StateOf(slot, type) == nullptr &&
        !IsManagedByKit(core_, slot, type)) {
      entries.push_back(type.name + " = false");
    }
  }
  return entries;
}

std::vector<std::string> ObjectToml::FieldOverrides(Slot slot, const PropertyState& property,
                                                    const Message& base) {
  const google::protobuf::Descriptor& schema = *base.GetDescriptor();
  std::map<std::string, Value> fields;
  for (int i = 0; property.state != &base && i < schema.field_count(); ++i) {
    const FieldDescriptor& field = *schema.field(i);
    Value value = ReadWholeField(core_.table, slot, *property.type, field);
    if (Serialized(value) != Serialized(ReadField(base, field))) {
      fields.emplace(field.name(), std::move(value));
    }
  }
  AllowForKit(core_, slot, *property.type, base, fields);

  std::vector<std::string> entries;
  for (const auto& [name, value] : fields) {
    const FieldDescriptor& field = *schema.FindFieldByName(name);
    const auto on_loss = [&](std::string_view what) {
      Note(slot, fmt::format("left out: {}, in {}.{}", what, property.type->name, field.name()));
    };
    const std::optional<std::string> text = toml_text::Of(value, on_loss);
    // All that a table had gained may have been left out.
    const auto usual = [&] { return toml_text::Of(ReadField(base, field), [](auto /*what*/) {}); };
    if (!text || (value.has_table() && text == usual())) continue;
    if (IsDropped(field)) {
      on_loss("a value that its script no longer declares");
    } else if (IsScriptField(field) && !CanReplace(value, DefaultOf(field))) {
      on_loss("a value of another kind than the default");
    } else {
      const bool is_empty_list = text == "{}" && field.is_repeated() && !field.is_map();
      entries.push_back(toml_text::Key(name) + " = " + (is_empty_list ? "[]" : *text));
    }
  }
  return entries;
}

void ObjectToml::NoteWhatBeginsAnew(Slot slot) {
  const OwnState* const own = core_.table[slot].own.get();
  for (const PropertyState& property : core_.table.PropertiesOf(slot)) {
    const PropertyType& type = *property.type;
    if (property.state == nullptr || type.origin != internal::Origin::kScript) continue;
    if (type.HandlerFor(EventIdOf<Added>()) != nullptr) {
      Note(slot, fmt::format("will run again in a new dungeon: {}:on_added", type.name));
    }
    if (own != nullptr && std::ranges::count(own->timers, &type, &Timer::type) > 0) {
      Note(slot, fmt::format("left out: the timers of {}", type.name));
    }
  }
}

std::vector<std::string> ObjectToml::Notes() const {
  std::vector<std::string> lines;
  for (const auto& [text, slots] : notes_) {
    Slot root = *slots.begin();
    while (core_.table[root].parent != kNoSlot) root = core_.table[root].parent;
    const std::string others = fmt::format(", and {} more", slots.size() - 1);
    lines.push_back(fmt::format("{} (at {}{})", text, core_.table.at(root).ToString(),
                                slots.size() > 1 ? others : ""));
  }
  return lines;
}

}  // namespace realmkeep
