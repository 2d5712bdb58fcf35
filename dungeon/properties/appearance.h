#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "dungeon/property.h"
#include "proto/properties.pb.h"

namespace realmkeep {

// What people call the object.
class Name : public Property<proto::Name> {
 public:
  static constexpr internal::Traits kInternalTraits{.label = [](const Message& state) {
    return std::string_view(static_cast<const State&>(state).text());
  }};
};

// How the object is drawn.
class Graphic : public Property<proto::Graphic> {
 public:
  static absl::Status Validate(const State& state);

  // For any field that holds a colour, or is empty.
  static absl::Status CheckColor(std::string_view color);

  // A `color` as 0xRRGGBB; nothing if it is empty or no colour.
  static std::optional<uint32_t> ParseColor(std::string_view color);
};

// What a client with pictures draws in place of the Graphic.
class Sprite : public Property<proto::Sprite> {
 public:
  static absl::Status Validate(const State& state);
};

// How a Sprite walks, acts and dies.
class Animations : public Property<proto::Animations> {
 public:
  static absl::Status Validate(const State& state);
};

// Cannot be seen through.
class Opaque : public Property<proto::Opaque> {
 public:
  static constexpr internal::Traits kInternalTraits{.walls_off = true};
};

}  // namespace realmkeep
