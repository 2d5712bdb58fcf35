#pragma once

// Protobuf schemas as data: for the saved catalog, and for properties with no compiled message.

#include <absl/status/statusor.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/dynamic_message.h>

#include <memory>

#include "dungeon/schema/registry.h"
#include "proto/catalog.pb.h"

namespace realmkeep {

// The schema of a compiled or dynamic message.
proto::Catalog::Type DescribeState(const std::string& name, const Message& state);

// The schema of `definition.fields`. A field of `earlier`, if any, keeps its number; one that the
// definition has dropped or retyped stays too, as deprecated, so that no saved value is lost.
proto::Catalog::Type DescribeFields(const PropertyDefinition& definition,
                                    const google::protobuf::Descriptor* earlier);

// A message type made from a schema at run time. It must outlive its messages.
class DynamicState {
 public:
  static absl::StatusOr<std::unique_ptr<DynamicState>> Create(const proto::Catalog::Type& schema);

  const Message& defaults() const { return *defaults_; }

 private:
  google::protobuf::DescriptorPool pool_;
  google::protobuf::DynamicMessageFactory factory_;
  const Message* defaults_ = nullptr;
};

}  // namespace realmkeep
