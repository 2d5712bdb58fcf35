#include "realm/link/manifest.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/limits.h"
#include "base/position.h"
#include "base/status.h"
#include "dungeon/objects/character.h"
#include "dungeon/schema/value.h"
#include "proto/fields.h"
#include "realm/link/identity.h"

namespace realmkeep::links {
namespace {

using proto::Value;

// These hold an interaction's steps, which are code, or speak of one realm's players and files.
constexpr std::array<std::string_view, 9> kBoundToTheRealm{"Animations", "Chains", "Channels",
                                                           "Conduct",    "Facing", "GiftOffers",
                                                           "Offspring",  "Party",  "Sprite"};

bool IsKey(const Value& key) {
  return key.kind_case() != Value::KIND_NOT_SET && !std::isnan(key.real());
}

// Whether a script could have written it.
bool IsSound(const Value& value, int depth) {
  if (value.has_cell())
    return Position{value.cell().x(), value.cell().y(), value.cell().z()}.WithinLimits();
  if (!value.has_table()) return true;
  const Value::Table& table = value.table();
  const auto are_sound = [&](const auto& values) {
    return std::all_of(values.begin(), values.end(),
                       [&](const Value& inner) { return IsSound(inner, depth + 1); });
  };
  return depth < limits::kMaxScriptTableNesting && table.keys_size() == table.values_size() &&
         std::all_of(table.keys().begin(), table.keys().end(), IsKey) && are_sound(table.items()) &&
         are_sound(table.keys()) && are_sound(table.values());
}

bool HaveOwnNames(const auto& entries) {
  absl::flat_hash_set<std::string_view> names;
  return std::all_of(entries.begin(), entries.end(),
                     [&](const auto& entry) { return names.insert(entry.name()).second; });
}

absl::Status CheckProperties(const Manifest::Thing& thing) {
  if (!HaveOwnNames(thing.properties())) return Invalid("a thing has a property twice");
  size_t timers = 0;
  for (const Manifest::Property& property : thing.properties()) {
    if (!HaveOwnNames(property.fields()) || !HaveOwnNames(property.timers()))
      return Invalid("a property has a field or a timer twice");
    for (const Manifest::Field& field : property.fields()) {
      if (!IsSound(field.value(), 0)) return Invalid("a field's value is malformed, or too deep");
    }
    timers += property.timers_size();
  }
  if (timers <= limits::kMaxTimersPerObject) return absl::OkStatus();
  return Invalid("a thing is past the limit of {} timers", limits::kMaxTimersPerObject);
}

absl::Status CheckThings(const Manifest& manifest) {
  std::vector<int> depths;
  absl::flat_hash_set<std::pair<ObjectId, bool>> ids;
  for (const Manifest::Thing& thing : manifest.things()) {
    const bool is_root = depths.empty();
    if (thing.has_parent() == is_root || (!is_root && thing.parent() >= depths.size()))
      return Invalid("its things are no tree");
    if (depths.emplace_back(is_root ? 0 : depths[thing.parent()] + 1) > limits::kMaxCrossingDepth)
      return Invalid("its things are past the limit of {} deep", limits::kMaxCrossingDepth);
    const ObjectId id = IdOf(thing.id());
    if (!id || !ids.emplace(id, thing.is_homebound()).second)
      return Invalid("a thing has no id, or that of another");
    if (!is_root && IsCharacter(id)) return Invalid("a character is inside another thing");
    RK_RETURN_IF_ERROR(CheckProperties(thing));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Manifest> ParseManifest(std::string_view bytes) {
  if (bytes.size() > limits::kMaxCrossingBytes)
    return Invalid("it is past the limit of {} bytes", limits::kMaxCrossingBytes);
  Manifest manifest;
  if (!manifest.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
    return Invalid("it does not parse");
  if (manifest.things().empty() ||
      std::cmp_greater(manifest.things_size(), limits::kMaxCrossingObjects))
    return Invalid("it must have from 1 to {} things", limits::kMaxCrossingObjects);
  RK_RETURN_IF_ERROR(CheckThings(manifest));
  const Manifest::Thing& root = manifest.things(0);
  if (manifest.is_obituary() &&
      (manifest.things_size() > 1 || !root.is_homebound() || !IsCharacter(IdOf(root.id())))) {
    return Invalid("an obituary must be of one character");
  }
  return manifest;
}

ObjectId LocalIdOfOffered(const Manifest::Thing& thing, std::string_view peer) {
  return thing.is_homebound() ? IdOf(thing.id()) : VisitorId(peer, IdOf(thing.id()));
}

ObjectId LocalIdOfSent(const Manifest::Thing& thing, std::string_view peer) {
  return thing.is_homebound() ? VisitorId(peer, IdOf(thing.id())) : IdOf(thing.id());
}

std::string TranslateId(const std::string& text, IdTranslator translate) {
  const std::optional<ObjectId> id = ObjectId::Parse(text);
  if (!id) return text;
  const ObjectId translated = translate(*id);
  return translated ? translated.ToString() : "";
}

void TranslateIds(Value& value, IdTranslator translate) {
  if (value.has_text()) return value.set_text(TranslateId(value.text(), translate));
  if (value.has_object() || value.has_inside()) {
    Value::Id& id = value.has_object() ? *value.mutable_object() : *value.mutable_inside();
    const ObjectId translated = translate(IdOf(id));
    return translated ? SetId(translated, id) : value.clear_kind();
  }
  if (!value.has_table()) return;
  Value::Table before = std::move(*value.mutable_table());
  Value::Table& table = *value.mutable_table() = {};
  for (Value& item : *before.mutable_items())
    TranslateIds(*table.add_items() = std::move(item), translate);
  for (int i = 0; i < before.keys_size(); ++i) {
    Value& key = *before.mutable_keys(i);
    const bool had_text = !key.text().empty();
    TranslateIds(key, translate);
    if (!IsKey(key) || (had_text && key.text().empty())) continue;
    *table.add_keys() = std::move(key);
    TranslateIds(*table.add_values() = std::move(*before.mutable_values(i)), translate);
  }
}

FieldMask FieldsNamedIn(const google::protobuf::RepeatedPtrField<std::string>& list,
                        const PropertyType& type) {
  FieldMask fields = 0;
  for (const std::string& entry : list) {
    if (entry == type.name) return kAllFields;
    if (!entry.starts_with(type.name + '.')) continue;
    const FieldDescriptor* const field =
        FindLiveField(*type.defaults->GetDescriptor(), entry.substr(type.name.size() + 1));
    if (field != nullptr) fields |= FieldBit(field->number());
  }
  return fields;
}

// Each realm names a character after its own account.
FieldMask KeptFields(const Terms& terms, const PropertyType& type, bool is_character) {
  const bool is_bound = type.origin != internal::Origin::kScript &&
                        std::ranges::count(kBoundToTheRealm, type.name) > 0;
  if (is_bound || type.inert || (is_character && type.name == "Name")) return kAllFields;
  return FieldsNamedIn(terms.keeps(), type) | type.dropped_fields;
}

}  // namespace realmkeep::links
