#include "realm/report/object_json.h"

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <vector>

#include "base/json_text.h"
#include "dungeon/schema/value.h"

namespace realmkeep {
namespace {

// Protobuf's own JSON printer would write 64-bit numbers as strings and leave out unset fields.

using Field = google::protobuf::FieldDescriptor;

void WriteMessage(const Message& message, std::string& out);

// One element of a list; or with a negative index, the value of a field that is none.
void WriteValue(const Message& message, const Field& field, int index, std::string& out) {
  using Reflection = google::protobuf::Reflection;
  const Reflection& reflection = *message.GetReflection();
  const auto get = [&](auto single, auto repeated) {
    return index < 0 ? (reflection.*single)(message, &field)
                     : (reflection.*repeated)(message, &field, index);
  };
  switch (field.cpp_type()) {
    case Field::CPPTYPE_INT32:
      return WriteJsonNumber(get(&Reflection::GetInt32, &Reflection::GetRepeatedInt32), out);
    case Field::CPPTYPE_INT64:
      return WriteJsonNumber(get(&Reflection::GetInt64, &Reflection::GetRepeatedInt64), out);
    case Field::CPPTYPE_UINT32:
      return WriteJsonNumber(get(&Reflection::GetUInt32, &Reflection::GetRepeatedUInt32), out);
    case Field::CPPTYPE_UINT64:
      return WriteJsonNumber(get(&Reflection::GetUInt64, &Reflection::GetRepeatedUInt64), out);
    case Field::CPPTYPE_DOUBLE:
      return WriteJsonNumber(get(&Reflection::GetDouble, &Reflection::GetRepeatedDouble), out);
    case Field::CPPTYPE_FLOAT:
      return WriteJsonNumber(get(&Reflection::GetFloat, &Reflection::GetRepeatedFloat), out);
    case Field::CPPTYPE_BOOL:
      out += get(&Reflection::GetBool, &Reflection::GetRepeatedBool) ? "true" : "false";
      return;
    case Field::CPPTYPE_ENUM:
      return WriteJsonString(get(&Reflection::GetEnum, &Reflection::GetRepeatedEnum)->name(), out);
    case Field::CPPTYPE_STRING: {
      const std::string text = get(&Reflection::GetString, &Reflection::GetRepeatedString);
      return WriteJsonString(field.type() == Field::TYPE_BYTES ? absl::Base64Escape(text) : text,
                             out);
    }
    case Field::CPPTYPE_MESSAGE:
      if (index >= 0) {
        return WriteMessage(reflection.GetRepeatedMessage(message, &field, index), out);
      }
      // Spelling out the defaults of a message that contains itself would never end.
      if (!reflection.HasField(message, &field)) return void(out += "null");
      return WriteMessage(reflection.GetMessage(message, &field), out);
  }
}

void WriteJoined(char open, const std::vector<std::string>& items, char close, std::string& out) {
  fmt::format_to(std::back_inserter(out), "{}{}{}", open, fmt::join(items, ","), close);
}

void WriteField(const Message& message, const Field& field, std::string& out) {
  if (IsScriptField(field)) return WriteJson(ReadField(message, field), out);
  if (!field.is_repeated()) return WriteValue(message, field, -1, out);
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<std::string> items(reflection.FieldSize(message, &field));
  for (int i = 0; i < std::ssize(items); ++i) {
    std::string& item = items[i];
    if (!field.is_map()) {
      WriteValue(message, field, i, item);
      continue;
    }
    const Message& entry = reflection.GetRepeatedMessage(message, &field, i);
    WriteValue(entry, *field.message_type()->map_key(), -1, item);
    if (!item.starts_with('"')) item = fmt::format("\"{}\"", item);
    item += ':';
    WriteValue(entry, *field.message_type()->map_value(), -1, item);
  }
  if (!field.is_map()) return WriteJoined('[', items, ']', out);
  std::ranges::sort(items);
  WriteJoined('{', items, '}', out);
}

void WriteMessage(const Message& message, std::string& out) {
  const google::protobuf::Descriptor& descriptor = *message.GetDescriptor();
  std::vector<std::string> items;
  for (int i = 0; i < descriptor.field_count(); ++i) {
    const Field& field = *descriptor.field(i);
    if (IsDropped(field) && !message.GetReflection()->HasField(message, &field)) continue;
    WriteField(message, field, items.emplace_back(fmt::format("\"{}\":", field.name())));
  }
  WriteJoined('{', items, '}', out);
}

void WriteKind(const Prototype& prototype, std::span<const PropertyState> properties,
               std::string& out) {
  out += R"("prototype":)";
  if (prototype.name.empty()) {
    out += "null";
  } else {
    WriteJsonString(prototype.name, out);
  }
  std::vector<std::string> items;
  for (const PropertyState& property : properties) {
    if (property.state == nullptr) continue;
    WriteMessage(*property.state, items.emplace_back(fmt::format("\"{}\":", property.type->name)));
  }
  out += R"(,"properties":)";
  WriteJoined('{', items, '}', out);
}

}  // namespace

void ObjectJson::Write(const DungeonCore& core, Slot slot, std::string& out) {
  const ObjectRecord& record = core.table[slot];
  const auto append = std::back_inserter(out);
  const bool parked = core.name().empty();
  fmt::format_to(append, R"({{"id":"{}","dungeon":)", record.id.ToString());
  if (parked) {
    out += "null";
  } else {
    WriteJsonString(core.name(), out);
  }
  if (record.parent != kNoSlot) {
    fmt::format_to(append, R"(,"parent":"{}","at":null,)", core.table[record.parent].id.ToString());
  } else if (parked) {
    out += R"(,"parent":null,"at":null,)";
  } else {
    fmt::format_to(append, R"(,"parent":null,"at":[{}],)", core.table.at(slot).ToString());
  }
  if (record.is_cell) out += R"("cell":true,)";

  const Prototype& prototype = core.table.PrototypeOf(slot);
  if (record.own != nullptr) {
    WriteKind(prototype, record.own->properties, out);
  } else {
    std::string& shared = by_prototype_[record.prototype];
    if (shared.empty()) WriteKind(prototype, prototype.properties, shared);
    out += shared;
  }
  out += '}';
}

}  // namespace realmkeep
