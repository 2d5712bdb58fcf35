#include "realm/world/common_properties.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <utility>

#include "base/status.h"

namespace realmkeep {

std::vector<std::string> ListNatives(const PropertyRegistry& native) {
  std::vector<std::string> names;
  for (const PropertyDefinition& property : native.definitions()) {
    names.push_back(property.name);
    for (const FieldDefinition& field : property.fields) {
      names.push_back(property.name + "." + field.name);
    }
    if (property.compiled_state == nullptr) continue;
    const google::protobuf::Descriptor& state = *property.compiled_state->GetDescriptor();
    for (int i = 0; i < state.field_count(); ++i) {
      names.push_back(property.name + "." + state.field(i)->name());
    }
  }
  return names;
}

void CommonProperties::Add(const std::string& node, std::set<std::string> natives) {
  natives_by_node_[node] = std::move(natives);
}

PropertyRegistry CommonProperties::Select(const PropertyRegistry& native,
                                          const PropertyTypes& present,
                                          std::vector<std::string>& notes) const {
  PropertyRegistry common;
  for (const PropertyDefinition& property : native.definitions()) {
    // A node that lacks one of these is only finding out that it cannot join.
    const PropertyType* const used = present.Find(property.name);
    const bool is_live =
        used != nullptr && !used->inert && used->origin == property.internal_origin;
    if (const std::string* const node = is_live ? nullptr : WhoLacks(property.name)) {
      notes.push_back(fmt::format(
          "the native property {} is left out, as the program of the node {} lacks it; reload "
          "once all nodes have it",
          property.name, *node));
    } else {
      common.Add(property);
    }
  }
  return common;
}

absl::Status CommonProperties::CheckFields(std::span<const PrototypeSpec> prototypes) const {
  for (const PrototypeSpec& prototype : prototypes) {
    RK_RETURN_IF_ERROR(Within(prototype.name, CheckFields(prototype.patches, prototype.contents)));
  }
  return absl::OkStatus();
}

const std::string* CommonProperties::WhoLacks(const std::string& native) const {
  for (const auto& [node, natives] : natives_by_node_) {
    if (!natives.contains(native)) return &node;
  }
  return nullptr;
}

absl::Status CommonProperties::CheckFields(std::span<const Patch> patches,
                                           std::span<const ObjectSpec> contents) const {
  for (const Patch& patch : patches) {
    if (patch.type->origin == internal::Origin::kScript) continue;
    const google::protobuf::Descriptor& state = *patch.type->defaults->GetDescriptor();
    for (int i = 0; i < state.field_count(); ++i) {
      if ((patch.fields & FieldBit(state.field(i)->number())) == 0) continue;
      const std::string field = patch.type->name + "." + state.field(i)->name();
      if (const std::string* const node = WhoLacks(field)) {
        return Invalid("the program of the node {} lacks the field {}; reload once all have it",
                       *node, field);
      }
    }
  }
  for (const ObjectSpec& held : contents) {
    RK_RETURN_IF_ERROR(CheckFields(
        held.patches, held.contents ? std::span(*held.contents) : std::span<const ObjectSpec>()));
  }
  return absl::OkStatus();
}

}  // namespace realmkeep
