#include "realm/report/object_json.h"

#include <absl/strings/escaping.h>

#include <map>

#include "dungeon/save/store_codec.h"
#include "dungeon/schema/value.h"

namespace realmkeep {
namespace {

// Protobuf's own JSON printer would write 64-bit numbers as strings and leave out unset fields.

using Field = google::protobuf::FieldDescriptor;

Json MessageToJson(const Message& message);

// One element of a list; or with a negative index, the value of a field that is none.
Json ElementToJson(const Message& message, const Field& field, int index) {
  using Reflection = google::protobuf::Reflection;
  const Reflection& reflection = *message.GetReflection();
  const auto get = [&](auto single, auto repeated) {
    return index < 0 ? (reflection.*single)(message, &field)
                     : (reflection.*repeated)(message, &field, index);
  };
  switch (field.cpp_type()) {
    case Field::CPPTYPE_INT32:
      return get(&Reflection::GetInt32, &Reflection::GetRepeatedInt32);
    case Field::CPPTYPE_INT64:
      return get(&Reflection::GetInt64, &Reflection::GetRepeatedInt64);
    case Field::CPPTYPE_UINT32:
      return get(&Reflection::GetUInt32, &Reflection::GetRepeatedUInt32);
    case Field::CPPTYPE_UINT64:
      return get(&Reflection::GetUInt64, &Reflection::GetRepeatedUInt64);
    case Field::CPPTYPE_DOUBLE:
      return Json::Exact(get(&Reflection::GetDouble, &Reflection::GetRepeatedDouble));
    case Field::CPPTYPE_FLOAT:
      return Json::Exact(get(&Reflection::GetFloat, &Reflection::GetRepeatedFloat));
    case Field::CPPTYPE_BOOL:
      return get(&Reflection::GetBool, &Reflection::GetRepeatedBool);
    case Field::CPPTYPE_ENUM:
      return get(&Reflection::GetEnum, &Reflection::GetRepeatedEnum)->name();
    case Field::CPPTYPE_STRING: {
      const std::string text = get(&Reflection::GetString, &Reflection::GetRepeatedString);
      return field.type() == Field::TYPE_BYTES ? absl::Base64Escape(text) : text;
    }
    case Field::CPPTYPE_MESSAGE:
      break;
  }
  if (index >= 0) return MessageToJson(reflection.GetRepeatedMessage(message, &field, index));
  // Spelling out the defaults of a message that contains itself would never end.
  if (!reflection.HasField(message, &field)) return nullptr;
  return MessageToJson(reflection.GetMessage(message, &field));
}

// Sorted, as a map's own order differs from run to run.
Json MapToJson(const Message& message, const Field& field) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::map<std::string, Json> sorted;
  for (int i = 0; i < reflection.FieldSize(message, &field); ++i) {
    const Message& entry = reflection.GetRepeatedMessage(message, &field, i);
    sorted.emplace(ElementToJson(entry, *field.message_type()->map_key(), -1).text(),
                   ElementToJson(entry, *field.message_type()->map_value(), -1));
  }
  Json map = Json::Object();
  for (const auto& [key, value] : sorted) map.Add(Json::Verbatim(key), value);
  return map;
}

Json FieldToJson(const Message& message, const Field& field) {
  if (field.is_map()) return MapToJson(message, field);
  if (!field.is_repeated()) return ElementToJson(message, field, -1);
  Json list = Json::Array();
  for (int i = 0; i < message.GetReflection()->FieldSize(message, &field); ++i) {
    list.Add(ElementToJson(message, field, i));
  }
  return list;
}

// `show(field)` gives the value of each.
Json FieldsToJson(const Message& message, absl::FunctionRef<Json(const Field&)> show) {
  const google::protobuf::Descriptor& descriptor = *message.GetDescriptor();
  Json fields = Json::Object();
  for (int i = 0; i < descriptor.field_count(); ++i) {
    const Field& field = *descriptor.field(i);
    if (IsDropped(field) && !message.GetReflection()->HasField(message, &field)) continue;
    if (!IsOmitted(message, field)) fields.Add(field.name(), show(field));
  }
  return fields;
}

Json MessageToJson(const Message& message) {
  return FieldsToJson(message, [&](const Field& field) { return FieldToJson(message, field); });
}

Json PropertiesToJson(const ObjectTable& table, Slot slot) {
  Json all = Json::Object();
  for (const PropertyState& property : table.PropertiesOf(slot)) {
    if (property.state == nullptr) continue;
    all.Add(property.type->name, FieldsToJson(*property.state, [&](const Field& field) {
              return IsScriptField(field)
                         ? ToJson(ReadWholeField(table, slot, *property.type, field))
                         : FieldToJson(*property.state, field);
            }));
  }
  return all;
}

}  // namespace

void ObjectJson::Write(const DungeonCore& core, Slot slot, std::string& out) {
  const ObjectRecord& record = core.table[slot];
  const Prototype& prototype = core.table.PrototypeOf(slot);
  const bool is_parked = core.name().empty(), is_held = record.parent != kNoSlot;
  const auto [x, y, z] = core.table.at(slot);
  Json line =
      Json::Object({{"id", core.table.id(slot).ToString()},
                    {"dungeon", is_parked ? nullptr : Json(core.name())},
                    {"parent", is_held ? Json(core.table.id(record.parent).ToString()) : nullptr},
                    {"at", is_parked || is_held ? nullptr : Json::Array({{x, y, z}})}});
  if (record.is_cell) line.Add("cell", true);
  line.Add("prototype", prototype.name.empty() ? nullptr : Json(prototype.name));
  if (const Passport* const passport = core.table.PassportOf(slot))
    line.Add("passport",
             Json::Object({{"realm", passport->realm}, {"id", passport->id.ToString()}}));
  if (record.own != nullptr) {
    line.Add("properties", PropertiesToJson(core.table, slot));
  } else {
    const auto [shared, is_new] = by_prototype_.try_emplace(record.prototype, nullptr);
    if (is_new) shared->second = PropertiesToJson(core.table, slot);
    line.Add("properties", shared->second);
  }
  out += line.text();
}

}  // namespace realmkeep
