#pragma once

// Overrides, worked on in Protobuf's wire form: that needs no reflection, and it treats every
// field alike, so a list or a nested message is overridden whole.

#include <absl/status/statusor.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "dungeon/schema/field_mask.h"
#include "dungeon/schema/property_types.h"

namespace realmkeep {

namespace proto {
class Patch;
}

// How one property differs from what is underneath it. With no fields, it only says "has it".
struct Patch {
  // Overrides `fields` with their values in `state`. Those that `state` lacks are emptied.
  static Patch Of(const PropertyType& type, const Message& state, FieldMask fields);
  static Patch Tombstone(const PropertyType& type) { return {.type = &type, .removed = true}; }

  static absl::StatusOr<Patch> FromProto(const proto::Patch& saved, const PropertyTypes& types);
  void ToProto(proto::Patch& saved) const;

  // The state that results from laying this over the serialized state `base`; null if the bytes
  // are no message of this type.
  std::unique_ptr<Message> Over(std::string_view base) const;

  bool operator==(const Patch&) const = default;

  const PropertyType* type = nullptr;
  FieldMask fields = 0;
  // Those fields, serialized.
  std::string state;
  bool removed = false;
};

// Lays `patch` over the patch of the same type in `patches`, field by field, or adds it. Keeps
// them sorted by name.
void MergePatch(std::vector<Patch>& patches, const Patch& patch);

// Serializes so that equal states give equal bytes, which always parse: see MendedCopy.
std::string SerializeState(const Message& state);

// The given fields of a serialized message.
std::string SelectFields(std::string_view state, FieldMask fields);

// The fields in which two serialized messages differ.
FieldMask DifferingFields(std::string_view a, std::string_view b);

}  // namespace realmkeep
