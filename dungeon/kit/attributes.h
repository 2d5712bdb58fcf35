#pragma once

#include <cstdint>
#include <string_view>

#include "dungeon/property.h"
#include "proto/kit.pb.h"

namespace realmkeep::kit {

// Numbers by name, each with a base and a computed value. C++ code changes the base with
// SetBaseAttribute or GameObject::Add, since Edit would leave the computed value behind.
class Attributes : public Property<proto::Attributes> {
 public:
  static absl::Status Validate(const State& state);
  static void OnAdded(Self self) { OnEdited(self); }
  static void OnEdited(Self self);
  static void OnPropertyRemoved(Self self, const PropertyRemoved& /*event*/) { OnEdited(self); }
};

// The computed value: the base, plus the bonuses of equipment and effects. Zero if there is none,
// and for an object without Attributes.
int32_t AttributeOf(GameObject object, std::string_view name);

// Adds Attributes if the object lacks it.
absl::Status SetBaseAttribute(GameObject object, std::string_view name, int64_t value);

}  // namespace realmkeep::kit
