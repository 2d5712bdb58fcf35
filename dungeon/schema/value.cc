#include "dungeon/schema/value.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <tuple>
#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "proto/options.pb.h"
#include "proto/serialized.h"

namespace realmkeep {
namespace {

using Field = FieldDescriptor;
using Reflection = google::protobuf::Reflection;
using proto::Value;

void ReadMessage(const Message& message, Value::Table& table) {
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  for (int i = 0; i < type.field_count(); ++i) {
    if (IsOmitted(message, *type.field(i))) continue;
    table.add_keys()->set_text(type.field(i)->name());
    *table.add_values() = ReadField(message, *type.field(i));
  }
}

// One element of a list; or with a negative index, the value of a field that is none.
void ReadElement(const Message& message, const Field& field, int index, Value& value) {
  const Reflection& access = *message.GetReflection();
  const auto get = [&](auto single, auto repeated) {
    return index < 0 ? (access.*single)(message, &field)
                     : (access.*repeated)(message, &field, index);
  };
  switch (field.cpp_type()) {
    case Field::CPPTYPE_INT32:
      return value.set_integer(get(&Reflection::GetInt32, &Reflection::GetRepeatedInt32));
    case Field::CPPTYPE_INT64:
      return value.set_integer(get(&Reflection::GetInt64, &Reflection::GetRepeatedInt64));
    case Field::CPPTYPE_UINT32:
      return value.set_integer(get(&Reflection::GetUInt32, &Reflection::GetRepeatedUInt32));
    case Field::CPPTYPE_UINT64:
      return value.set_integer(get(&Reflection::GetUInt64, &Reflection::GetRepeatedUInt64));
    case Field::CPPTYPE_DOUBLE:
      return value.set_real(get(&Reflection::GetDouble, &Reflection::GetRepeatedDouble));
    case Field::CPPTYPE_FLOAT:
      return value.set_real(get(&Reflection::GetFloat, &Reflection::GetRepeatedFloat));
    case Field::CPPTYPE_BOOL:
      return value.set_truth(get(&Reflection::GetBool, &Reflection::GetRepeatedBool));
    case Field::CPPTYPE_ENUM:
      return value.set_text(get(&Reflection::GetEnum, &Reflection::GetRepeatedEnum)->name());
    case Field::CPPTYPE_STRING:
      return value.set_text(get(&Reflection::GetString, &Reflection::GetRepeatedString));
    case Field::CPPTYPE_MESSAGE:
      if (index < 0 && !access.HasField(message, &field)) return;
      ReadMessage(index < 0 ? access.GetMessage(message, &field)
                            : access.GetRepeatedMessage(message, &field, index),
                  *value.mutable_table());
  }
}

void ReadMap(const Message& message, const Field& field, Value::Table& table) {
  const Reflection& access = *message.GetReflection();
  std::vector<std::pair<Value, Value>> entries(access.FieldSize(message, &field));
  for (int i = 0; i < std::ssize(entries); ++i) {
    const Message& entry = access.GetRepeatedMessage(message, &field, i);
    ReadElement(entry, *field.message_type()->map_key(), -1, entries[i].first);
    ReadElement(entry, *field.message_type()->map_value(), -1, entries[i].second);
  }
  std::ranges::sort(entries, {}, [](const auto& entry) {
    const Value& key = entry.first;
    return std::tuple(key.integer(), std::string_view(key.text()), key.truth());
  });
  for (auto& [key, value] : entries) {
    *table.add_keys() = std::move(key);
    *table.add_values() = std::move(value);
  }
}

absl::Status Wants(const Field& field, std::string_view kind) {
  return Invalid("{} must be {}", field.name(), kind);
}

absl::Status WriteMessage(const Value::Table& table, Message& message) {
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  if (!table.items().empty()) return Invalid("{} has named fields, and is no list", type.name());
  for (int i = 0; i < table.keys_size(); ++i) {
    const std::string& name = table.keys(i).text();
    const Field* field = type.FindFieldByName(name);
    if (field == nullptr) {
      return Invalid("{} has no field \"{}\"{}", type.name(), name,
                     DidYouMean(name, LiveFieldNames(type)));
    }
    RK_RETURN_IF_ERROR(WriteField(table.values(i), *field, message));
  }
  return absl::OkStatus();
}

// Sets a field, or appends to it if it is a list.
class ElementWriter {
 public:
  ElementWriter(const Value& value, const Field& field, Message& message)
      : value_(value), field_(field), message_(message), access_(*message.GetReflection()) {}

  absl::Status Write() {
    switch (field_.cpp_type()) {
      case Field::CPPTYPE_INT32:
        return PutWhole(&Reflection::SetInt32, &Reflection::AddInt32);
      case Field::CPPTYPE_INT64:
        return PutWhole(&Reflection::SetInt64, &Reflection::AddInt64);
      case Field::CPPTYPE_UINT32:
        return PutWhole(&Reflection::SetUInt32, &Reflection::AddUInt32);
      case Field::CPPTYPE_UINT64:
        return PutWhole(&Reflection::SetUInt64, &Reflection::AddUInt64);
      case Field::CPPTYPE_DOUBLE:
        return PutReal(&Reflection::SetDouble, &Reflection::AddDouble);
      case Field::CPPTYPE_FLOAT:
        return PutReal(&Reflection::SetFloat, &Reflection::AddFloat);
      case Field::CPPTYPE_BOOL:
        if (!value_.has_truth()) return Wants(field_, "true or false");
        return Put(value_.truth(), &Reflection::SetBool, &Reflection::AddBool);
      case Field::CPPTYPE_ENUM:
        if (const auto* choice = field_.enum_type()->FindValueByName(value_.text())) {
          return Put(choice->number(), &Reflection::SetEnumValue, &Reflection::AddEnumValue);
        }
        return Wants(field_, "the name of a " + field_.enum_type()->name());
      case Field::CPPTYPE_STRING:
        if (!value_.has_text() && !value_.has_object()) return Wants(field_, "a string");
        return Put(value_.has_text() ? value_.text() : IdOf(value_.object()).ToString(),
                   &Reflection::SetString, &Reflection::AddString);
      case Field::CPPTYPE_MESSAGE:
        break;
    }
    if (!value_.has_table()) return Wants(field_, "a table");
    return WriteMessage(value_.table(), field_.is_repeated()
                                            ? *access_.AddMessage(&message_, &field_)
                                            : *access_.MutableMessage(&message_, &field_));
  }

 private:
  template <class T>
  using Setter = void (Reflection::*)(Message*, const Field*, T) const;

  template <class T>
  absl::Status Put(T element, Setter<T> set, Setter<T> add) {
    (access_.*(field_.is_repeated() ? add : set))(&message_, &field_, std::move(element));
    return absl::OkStatus();
  }

  template <class T>
  absl::Status PutWhole(Setter<T> set, Setter<T> add) {
    const double real = value_.real();
    const bool whole = value_.has_real() && real == std::floor(real) && std::abs(real) < 0x1p63;
    const int64_t number = whole ? static_cast<int64_t>(real) : value_.integer();
    if ((whole || value_.has_integer()) && std::in_range<T>(number)) {
      return Put(static_cast<T>(number), set, add);
    }
    return Wants(field_, fmt::format("a whole number from {} to {}", std::numeric_limits<T>::min(),
                                     std::numeric_limits<T>::max()));
  }

  template <class T>
  absl::Status PutReal(Setter<T> set, Setter<T> add) {
    const double real = value_.has_real() ? value_.real() : static_cast<double>(value_.integer());
    const bool finite = std::abs(real) <= std::numeric_limits<T>::max();
    if (finite && (value_.has_real() || value_.has_integer()))
      return Put(static_cast<T>(real), set, add);
    return Wants(field_, "a finite number");
  }

  const Value& value_;
  const Field& field_;
  Message& message_;
  const Reflection& access_;
};

Json TableToJson(const Value::Table& table) {
  const bool is_array = table.keys().empty() && !table.items().empty();
  Json json = is_array ? Json::Array() : Json::Object();
  ForEachEntry(table, [&](const Value& key, const Value& value) {
    is_array ? json.Add(ToJson(value)) : json.Add(ToJson(key), ToJson(value));
    return absl::OkStatus();
  }).IgnoreError();
  return json;
}

}  // namespace

absl::Status ForEachEntry(const Value::Table& table, EntryVisitor visit) {
  Value index;
  for (const Value& item : table.items()) {
    index.set_integer(index.integer() + 1);
    RK_RETURN_IF_ERROR(visit(index, item));
  }
  for (int i = 0; i < std::min(table.keys_size(), table.values_size()); ++i) {
    RK_RETURN_IF_ERROR(visit(table.keys(i), table.values(i)));
  }
  return absl::OkStatus();
}

bool IsScriptField(const Field& field) { return field.options().GetExtension(proto::script_value); }

bool IsDropped(const Field& field) { return field.options().deprecated() && IsScriptField(field); }

bool IsOmitted(const Message& message, const Field& field) {
  if (!field.options().GetExtension(proto::sparse)) return false;
  const Reflection& access = *message.GetReflection();
  if (field.is_repeated()) return access.FieldSize(message, &field) == 0;
  if (!access.HasField(message, &field)) return true;
  const std::unique_ptr<const Message> blank(message.New());
  return Serialized(ReadField(message, field)) == Serialized(ReadField(*blank, field));
}

const Field* FindLiveField(const google::protobuf::Descriptor& type, const std::string& name) {
  const Field* field = type.FindFieldByName(name);
  return field != nullptr && !IsDropped(*field) ? field : nullptr;
}

std::vector<std::string_view> LiveFieldNames(const google::protobuf::Descriptor& type) {
  std::vector<std::string_view> names;
  for (int i = 0; i < type.field_count(); ++i) {
    if (!IsDropped(*type.field(i))) names.emplace_back(type.field(i)->name());
  }
  return names;
}

Value DefaultOf(const Field& field) {
  Value value;
  value.ParseFromString(field.default_value_string());
  return value;
}

Value ReadField(const Message& state, const Field& field) {
  Value value;
  if (IsScriptField(field)) {
    value.ParseFromString(state.GetReflection()->GetString(state, &field));
  } else if (field.is_map()) {
    ReadMap(state, field, *value.mutable_table());
  } else if (field.is_repeated()) {
    Value::Table& list = *value.mutable_table();
    const int size = state.GetReflection()->FieldSize(state, &field);
    for (int i = 0; i < size; ++i) ReadElement(state, field, i, *list.add_items());
  } else {
    ReadElement(state, field, -1, value);
  }
  return value;
}

absl::Status WriteField(const Value& value, const Field& field, Message& state) {
  const Reflection& access = *state.GetReflection();
  access.ClearField(&state, &field);
  if (IsScriptField(field)) {
    access.SetString(&state, &field, Serialized(value));
    return absl::OkStatus();
  }
  if (value.kind_case() == Value::KIND_NOT_SET) return absl::OkStatus();
  if (!field.is_repeated()) return ElementWriter(value, field, state).Write();

  if (value.has_cell()) {
    Value list;
    for (const int32_t axis : {value.cell().x(), value.cell().y(), value.cell().z()}) {
      list.mutable_table()->add_items()->set_integer(axis);
    }
    return WriteField(list, field, state);
  }
  if (!value.has_table() || (!field.is_map() && !value.table().keys().empty())) {
    return Wants(field, field.is_map() ? "a table" : "a list");
  }
  return ForEachEntry(value.table(), [&](const Value& key, const Value& element) {
    if (!field.is_map()) return ElementWriter(element, field, state).Write();
    Message& entry = *access.AddMessage(&state, &field);
    absl::Status written = WriteField(key, *field.message_type()->map_key(), entry);
    written.Update(WriteField(element, *field.message_type()->map_value(), entry));
    return Within("in " + field.name(), written);
  });
}

Json ToJson(const Value& value) {
  switch (value.kind_case()) {
    case Value::kTruth:
      return value.truth();
    case Value::kInteger:
      return value.integer();
    case Value::kReal:
      return Json::Exact(value.real());
    case Value::kText:
      return value.text();
    case Value::kTable:
      return TableToJson(value.table());
    case Value::kObject:
      return IdOf(value.object()).ToString();
    case Value::kInside:
      return IdOf(value.inside()).ToString();
    case Value::kCell:
      return Json::Array({{value.cell().x(), value.cell().y(), value.cell().z()}});
    case Value::KIND_NOT_SET:
      break;
  }
  return nullptr;
}

}  // namespace realmkeep
