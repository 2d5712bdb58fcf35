#pragma once

#include <cstdint>
#include <string>

#include "dungeon/schema/property_types.h"
#include "proto/link.pb.h"
#include "proto/serialized.h"

namespace realmkeep::fuzz {

// Chance would seldom hit on a name. So in a manifest, a property or a field whose name is a single
// byte stands for the one with that number. What is no manifest is left as it is.
inline std::string SpellOut(const PropertyTypes& types, const std::string& bytes) {
  using proto::link::Manifest;
  Manifest manifest;
  if (!manifest.ParseFromString(bytes)) return bytes;
  const auto number_in = [](const std::string& name) { return static_cast<uint8_t>(name[0]); };
  for (Manifest::Thing& thing : *manifest.mutable_things()) {
    for (Manifest::Property& property : *thing.mutable_properties()) {
      if (property.name().size() == 1)
        property.set_name(types.FindByNumber(number_in(property.name()) % types.size())->name);
      const PropertyType* const type = types.Find(property.name());
      if (type == nullptr) continue;
      const google::protobuf::Descriptor& state = *type->defaults->GetDescriptor();
      for (Manifest::Field& field : *property.mutable_fields()) {
        if (field.name().size() == 1 && state.field_count() > 0)
          field.set_name(state.field(number_in(field.name()) % state.field_count())->name());
      }
    }
  }
  return Serialized(manifest);
}

}  // namespace realmkeep::fuzz
