#include "dungeon/schema/descriptors.h"

#include <absl/strings/escaping.h>
#include <google/protobuf/descriptor.pb.h>

#include <algorithm>
#include <set>

#include "base/status.h"
#include "proto/options.pb.h"
#include "proto/serialized.h"

namespace realmkeep {
namespace {

namespace pb = google::protobuf;

void AddWithImports(const pb::FileDescriptor& file, std::set<const pb::FileDescriptor*>& seen,
                    proto::Catalog::Type& schema) {
  // The options file defines no state, and would bring all of descriptor.proto with it.
  if (&file == proto::Visibility_descriptor()->file() || file.is_placeholder()) return;
  if (!seen.insert(&file).second) return;
  for (int i = 0; i < file.dependency_count(); ++i) {
    AddWithImports(*file.dependency(i), seen, schema);
  }
  pb::FileDescriptorProto copy;
  file.CopyTo(&copy);
  schema.add_files(Serialized(copy));
}

pb::FieldDescriptorProto DescribeField(const FieldDefinition& definition, bool scripted) {
  using Field = pb::FieldDescriptorProto;
  // In the order of FieldDefinition::default_value.
  constexpr Field::Type kTypes[] = {Field::TYPE_BOOL, Field::TYPE_SINT64, Field::TYPE_DOUBLE,
                                    Field::TYPE_STRING};
  Field field;
  field.set_name(definition.name);
  field.set_label(Field::LABEL_OPTIONAL);
  field.set_type(kTypes[definition.default_value.index()]);
  field.set_default_value(std::visit([](const auto& value) { return fmt::format("{}", value); },
                                     definition.default_value));
  field.mutable_options()->SetExtension(proto::visibility,
                                        static_cast<proto::Visibility>(definition.visibility));
  if (scripted) {
    field.set_type(Field::TYPE_BYTES);
    field.set_default_value(absl::CEscape(field.default_value()));
    field.mutable_options()->SetExtension(proto::script_value, true);
  }
  return field;
}

class FirstError : public pb::DescriptorPool::ErrorCollector {
 public:
  void AddError(const std::string& /*file*/, const std::string& element, const Message* /*where*/,
                ErrorLocation /*part*/, const std::string& message) override {
    status.Update(Invalid("{}: {}", element, message));
  }

  absl::Status status;
};

}  // namespace

proto::Catalog::Type DescribeState(const std::string& name, const Message& state) {
  proto::Catalog::Type schema;
  schema.set_name(name);
  schema.set_message(state.GetDescriptor()->full_name());
  std::set<const pb::FileDescriptor*> seen;
  AddWithImports(*state.GetDescriptor()->file(), seen, schema);
  return schema;
}

proto::Catalog::Type DescribeFields(const PropertyDefinition& definition,
                                    const pb::Descriptor* earlier) {
  pb::FileDescriptorProto file;
  file.set_name(definition.name + ".proto");
  pb::DescriptorProto& message = *file.add_message_type();
  if (earlier != nullptr) earlier->CopyTo(&message);
  message.set_name(definition.name);

  auto& fields = *message.mutable_field();
  int last_number = 0;
  for (auto& field : fields) {
    last_number = std::max(last_number, field.number());
    field.mutable_options()->set_deprecated(true);
  }
  const bool scripted = definition.internal_origin == internal::Origin::kScript;
  for (const FieldDefinition& wanted : definition.fields) {
    pb::FieldDescriptorProto field = DescribeField(wanted, scripted);
    const auto old = std::find_if(fields.begin(), fields.end(),
                                  [&](const auto& other) { return other.name() == wanted.name; });
    if (old != fields.end() && old->type() == field.type() && old->label() == field.label()) {
      field.set_number(old->number());
      *old = std::move(field);
      continue;
    }
    if (old != fields.end()) old->set_name(fmt::format("{}_was_{}", wanted.name, old->number()));
    field.set_number(++last_number);
    fields.Add(std::move(field));
  }

  proto::Catalog::Type schema;
  schema.set_name(definition.name);
  schema.set_message(definition.name);
  schema.add_files(Serialized(file));
  return schema;
}

absl::StatusOr<std::unique_ptr<DynamicState>> DynamicState::Create(
    const proto::Catalog::Type& schema) {
  auto state = std::make_unique<DynamicState>();
  state->pool_.AllowUnknownDependencies();
  for (const std::string& bytes : schema.files()) {
    pb::FileDescriptorProto file;
    if (!file.ParseFromString(bytes)) return Damaged("its schema does not parse");
    FirstError error;
    state->pool_.BuildFileCollectingErrors(file, &error);
    RK_RETURN_IF_ERROR(error.status);
  }
  const pb::Descriptor* descriptor = state->pool_.FindMessageTypeByName(schema.message());
  if (descriptor == nullptr) return Damaged("its schema lacks the message {}", schema.message());
  state->defaults_ = state->factory_.GetPrototype(descriptor);
  return state;
}

}  // namespace realmkeep
