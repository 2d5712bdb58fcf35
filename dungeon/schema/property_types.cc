#include "dungeon/schema/property_types.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <limits>

#include "base/status.h"
#include "dungeon/schema/descriptors.h"
#include "dungeon/schema/value.h"
#include "proto/options.pb.h"

namespace realmkeep {
namespace {

absl::Status CheckName(std::string_view name) {
  const auto is_word = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
  if (name.empty() || !absl::ascii_isupper(name[0]) || !std::ranges::all_of(name, is_word)) {
    return Invalid("its name must be an identifier that starts with a capital");
  }
  return absl::OkStatus();
}

absl::Status CheckFields(const google::protobuf::Descriptor& state) {
  for (int i = 0; i < state.field_count(); ++i) {
    const google::protobuf::FieldDescriptor& field = *state.field(i);
    if (field.number() > limits::kMaxFieldNumber) {
      return Invalid("the field {} has the number {}, past the limit of {}", field.name(),
                     field.number(), limits::kMaxFieldNumber);
    }
    // Each field is overridden by itself, which neither of these allows.
    if (field.is_required() || field.real_containing_oneof() != nullptr) {
      return Invalid("the field {} must be neither required nor part of a oneof", field.name());
    }
  }
  return absl::OkStatus();
}

absl::Status CheckHandlers(const PropertyType& type) {
  for (const Handler& handler : type.handlers) {
    if (handler.range < kDestinationCell || handler.range > limits::kMaxEventRangeCells) {
      return Invalid("a handler's range of {} is outside the limit of 0 to {} cells", handler.range,
                     limits::kMaxEventRangeCells);
    }
    if ((!handler.call && handler.internal_call == nullptr) ||
        type.HandlerFor(handler.event) != &handler) {
      return Invalid("it must have exactly one function for each event that it handles");
    }
  }
  return absl::OkStatus();
}

// Saved state of a type whose name has passed to one of another origin is kept under this name.
std::string NameSetAside(const proto::Catalog::Type& schema) {
  return schema.name() + "~" +
         absl::AsciiStrToLower(proto::Catalog::Type::Origin_Name(schema.origin()));
}

bool IsEarlierVersion(const proto::Catalog::Type& schema, const PropertyType& type) {
  return static_cast<internal::Origin>(schema.origin()) == type.origin &&
         std::string_view(schema.name()).substr(0, schema.name().find('~')) == type.name;
}

void SurveyFields(PropertyType& type) {
  using Field = google::protobuf::FieldDescriptor;
  const google::protobuf::Descriptor& message = *type.defaults->GetDescriptor();
  type.plain = true;
  for (int i = 0; i < message.field_count(); ++i) {
    const Field& field = *message.field(i);
    type.fields |= FieldBit(field.number());
    if (IsDropped(field)) type.dropped_fields |= FieldBit(field.number());
    type.plain &= field.type() != Field::TYPE_STRING && field.cpp_type() != Field::CPPTYPE_MESSAGE;
  }
}

}  // namespace

const Handler* PropertyType::HandlerFor(EventId event) const {
  const auto found = std::ranges::find(handlers, event, &Handler::event);
  return found == handlers.end() ? nullptr : &*found;
}

absl::Status PropertyType::Validate(const Message& state) const {
  return validate ? validate(state) : absl::OkStatus();
}

FieldMask PropertyType::VisibleTo(Visibility viewer) const {
  FieldMask visible = 0;
  const google::protobuf::Descriptor& state = *defaults->GetDescriptor();
  for (int i = 0; i < state.field_count(); ++i) {
    const auto needed = state.field(i)->options().GetExtension(proto::visibility);
    if (static_cast<Visibility>(needed) <= viewer) visible |= FieldBit(state.field(i)->number());
  }
  return visible;
}

PropertyTypes::PropertyTypes() = default;
PropertyTypes::~PropertyTypes() = default;

absl::StatusOr<std::shared_ptr<const PropertyTypes>> PropertyTypes::Create(
    const PropertyRegistry& registry, const proto::Catalog* saved) {
  const proto::Catalog& past = saved != nullptr ? *saved : proto::Catalog::default_instance();
  auto types = std::make_shared<PropertyTypes>();
  types->by_number_.resize(past.types_size());
  for (const PropertyDefinition& definition : registry.definitions()) {
    RK_RETURN_IF_ERROR(Within("the property " + definition.name, types->Define(definition, past)));
  }
  for (int number = 0; number < past.types_size(); ++number) {
    if (types->by_number_[number] != nullptr) continue;
    RK_RETURN_IF_ERROR(
        Within("the saved property " + past.types(number).name(), types->Recall(number, past)));
  }
  for (auto& [name, type] : types->by_name_) {
    SurveyFields(type);
    types->has_dropped_fields_ |= type.dropped_fields != 0;
  }
  RK_RETURN_IF_ERROR(types->IndexSubscriptions());
  return types;
}

absl::Status PropertyTypes::Define(const PropertyDefinition& definition,
                                   const proto::Catalog& saved) {
  RK_RETURN_IF_ERROR(CheckName(definition.name));
  const auto [entry, is_new] = by_name_.try_emplace(definition.name);
  if (!is_new) return Invalid("it is registered twice");
  PropertyType& type = entry->second;
  type = {.name = definition.name,
          .defaults = definition.compiled_state,
          .origin = definition.internal_origin,
          .traits = definition.internal_traits,
          .handlers = definition.handlers,
          .validate = definition.validate};

  const auto known =
      std::find_if(saved.types().begin(), saved.types().end(),
                   [&](const auto& schema) { return IsEarlierVersion(schema, type); });
  const bool was_saved = known != saved.types().end();
  type.number = was_saved ? known - saved.types().begin() : by_number_.size();
  if (!was_saved) by_number_.emplace_back();
  by_number_[type.number] = &type;

  if (type.defaults == nullptr) {
    std::unique_ptr<DynamicState> earlier;
    if (was_saved) {
      RK_ASSIGN_OR_RETURN(earlier, DynamicState::Create(*known));
    }
    const auto* earlier_fields = earlier ? earlier->defaults().GetDescriptor() : nullptr;
    RK_ASSIGN_OR_RETURN(auto state,
                        DynamicState::Create(DescribeFields(definition, earlier_fields)));
    type.defaults = &dynamic_states_.emplace_back(std::move(state))->defaults();
  }
  RK_RETURN_IF_ERROR(CheckFields(*type.defaults->GetDescriptor()));
  return CheckHandlers(type);
}

absl::Status PropertyTypes::Recall(uint32_t number, const proto::Catalog& saved) {
  const proto::Catalog::Type& schema = saved.types(static_cast<int>(number));
  RK_ASSIGN_OR_RETURN(auto state, DynamicState::Create(schema));
  const std::string name = by_name_.contains(schema.name()) ? NameSetAside(schema) : schema.name();
  const auto [entry, is_new] = by_name_.try_emplace(name);
  if (!is_new) return Damaged("it is saved twice");
  entry->second = {.name = name,
                   .number = number,
                   .defaults = &dynamic_states_.emplace_back(std::move(state))->defaults(),
                   .inert = true,
                   .origin = static_cast<internal::Origin>(schema.origin())};
  by_number_[number] = &entry->second;
  return absl::OkStatus();
}

absl::Status PropertyTypes::IndexSubscriptions() {
  constexpr size_t kMost = std::numeric_limits<PropertyType::SubscriptionIndex>::max();
  for (auto& [name, type] : by_name_) {
    for (const Handler& handler : type.handlers) {
      if (handler.range == kOwnObject) continue;
      if (subscriptions_.size() == kMost) return Invalid("there are more than {} handlers", kMost);
      type.subscriptions.push_back(subscriptions_.size());
      subscriptions_.push_back({&type, &handler});
    }
  }
  return absl::OkStatus();
}

const PropertyType* PropertyTypes::Find(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : &found->second;
}

const PropertyType* PropertyTypes::FindByState(const Message& defaults) const {
  const auto found = std::ranges::find(by_number_, &defaults, &PropertyType::defaults);
  return found == by_number_.end() ? nullptr : *found;
}

std::vector<std::string_view> PropertyTypes::Names() const {
  std::vector<std::string_view> names;
  for (const auto& [name, type] : by_name_) {
    if (!type.inert) names.push_back(name);
  }
  return names;
}

void PropertyTypes::Describe(proto::Catalog& catalog) const {
  for (const PropertyType* type : by_number_) {
    proto::Catalog::Type& schema = *catalog.add_types();
    schema = DescribeState(type->name, *type->defaults);
    if (type->origin != internal::Origin::kProgram) {
      schema.set_origin(static_cast<proto::Catalog::Type::Origin>(type->origin));
    }
  }
}

}  // namespace realmkeep
