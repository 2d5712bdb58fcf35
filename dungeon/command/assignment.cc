#include "dungeon/command/assignment.h"

#include <google/protobuf/message.h>
#include <toml++/toml.h>

#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"
#include "dungeon/schema/value.h"

namespace realmkeep::command {
namespace {

absl::Status FromToml(const toml::node& node, int depth, proto::Value& value) {
  if (depth > limits::kMaxScriptTableNesting) {
    return Invalid("this value nests past the limit of {} levels", limits::kMaxScriptTableNesting);
  }
  if (const toml::table* entries = node.as_table()) {
    proto::Value::Table& table = *value.mutable_table();
    for (const auto& [key, entry] : *entries) {
      table.add_keys()->set_text(std::string(key.str()));
      RK_RETURN_IF_ERROR(FromToml(entry, depth + 1, *table.add_values()));
    }
  } else if (const toml::array* items = node.as_array()) {
    proto::Value::Table& list = *value.mutable_table();
    for (const toml::node& item : *items) {
      RK_RETURN_IF_ERROR(FromToml(item, depth + 1, *list.add_items()));
    }
  } else if (const auto* text = node.as_string()) {
    value.set_text(text->get());
  } else if (const auto* integer = node.as_integer()) {
    value.set_integer(integer->get());
  } else if (const auto* real = node.as_floating_point()) {
    value.set_real(real->get());
  } else if (const auto* truth = node.as_boolean()) {
    value.set_truth(truth->get());
  } else {
    return Invalid("no field takes a date or a time");
  }
  return absl::OkStatus();
}

// What is not TOML is text, for the field to take or to refuse.
absl::StatusOr<proto::Value> ReadValue(std::string_view written, bool as_text) {
  proto::Value value;
  value.set_text(std::string(written));
  if (as_text) return value;
  try {
    const toml::table root = toml::parse("value = " + value.text());
    RK_RETURN_IF_ERROR(FromToml(*root.get("value"), 1, value));
    return value;
  } catch (const toml::parse_error&) {
    return value;
  }
}

bool TakesText(const FieldDescriptor& field) {
  if (IsScriptField(field)) return DefaultOf(field).has_text();
  return !field.is_repeated() && field.cpp_type() == FieldDescriptor::CPPTYPE_STRING;
}

// A script's field takes what is of the kind of its default.
absl::Status MatchDefault(const FieldDescriptor& field, proto::Value& value) {
  const proto::Value usual = DefaultOf(field);
  if (usual.has_real() && value.has_integer()) value.set_real(static_cast<double>(value.integer()));
  if (usual.kind_case() == value.kind_case() || (usual.has_integer() && value.has_real())) {
    return absl::OkStatus();
  }
  return Invalid("it must be of the same kind as {}", ToJson(usual).text());
}

absl::StatusOr<const FieldDescriptor*> FieldNamed(const PropertyType& type,
                                                  const std::string& name) {
  const google::protobuf::Descriptor& descriptor = *type.defaults->GetDescriptor();
  if (const FieldDescriptor* field = FindLiveField(descriptor, name)) return field;
  return Invalid("{} has no field \"{}\"{}", type.name, Printable(name),
                 name.find('.') != name.npos ? "; a table is set whole, as in { a = 1, b = 2 }"
                                             : DidYouMean(name, LiveFieldNames(descriptor)));
}

absl::StatusOr<Patch> PatchField(const PropertyType& type, const FieldDescriptor& field,
                                 proto::Value value) {
  const std::unique_ptr<Message> state(type.defaults->New());
  absl::Status sound = IsScriptField(field) ? MatchDefault(field, value) : absl::OkStatus();
  if (sound.ok()) sound = WriteField(value, field, *state);
  if (sound.ok()) sound = type.Validate(*state);
  RK_RETURN_IF_ERROR(Within(type.name + "." + field.name(), sound));
  return Patch::Of(type, *state, FieldBit(field.number()));
}

absl::StatusOr<Patch> PatchProperty(const PropertyType& type, const proto::Value& value) {
  if (value.has_truth()) return value.truth() ? Patch{.type = &type} : Patch::Tombstone(type);
  if (!value.has_table() || !value.table().items().empty()) {
    return Invalid("write {0}.FIELD=VALUE, or {0}={{}} to add it, or {0}=false to take it off",
                   type.name);
  }
  std::vector<Patch> merged{{.type = &type}};
  for (int i = 0; i < value.table().keys_size(); ++i) {
    RK_ASSIGN_OR_RETURN(const auto* field, FieldNamed(type, value.table().keys(i).text()));
    RK_ASSIGN_OR_RETURN(const Patch patch, PatchField(type, *field, value.table().values(i)));
    MergePatch(merged, patch);
  }
  return merged.front();
}

}  // namespace

absl::StatusOr<Patch> ReadAssignment(std::string_view target, std::string_view value,
                                     const PropertyTypes& types) {
  const size_t dot = target.find('.');
  const std::string_view name = target.substr(0, dot);
  const PropertyType* type = types.Find(name);
  if (type == nullptr || type->inert) {
    return Invalid("there is no property \"{}\"{}", name, DidYouMean(name, types.Names()));
  }
  if (dot == target.npos) {
    RK_ASSIGN_OR_RETURN(const proto::Value whole, ReadValue(value, /*as_text=*/false));
    return PatchProperty(*type, whole);
  }
  RK_ASSIGN_OR_RETURN(const auto* field, FieldNamed(*type, std::string(target.substr(dot + 1))));
  RK_ASSIGN_OR_RETURN(proto::Value read, ReadValue(value, TakesText(*field)));
  return PatchField(*type, *field, std::move(read));
}

}  // namespace realmkeep::command
