#pragma once

// What a world's rules say of one thing on a Tiled map.

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "realm/world/object_reader.h"
#include "realm/world/source/element.h"

namespace realmkeep::world {

struct Meaning {
  // What becomes of an object's shape or line.
  enum class Shape : uint8_t { kAnchor, kFill, kArea, kEdges };
  static constexpr std::array<std::string_view, 4> kShapeNames{"anchor", "fill", "area", "edges"};

  // Lays what a rule or the function gives over this, and reports all that is neither that nor
  // among `other_keys`.
  void Add(const source::Element& effects, std::span<const std::string_view> other_keys,
           const Vocabulary& vocabulary, source::Report& report);

  std::optional<bool> solid;
  std::optional<bool> opaque;
  std::optional<bool> hidden;
  std::optional<bool> upright;
  std::optional<bool> overhead;
  std::optional<bool> ignore;
  std::optional<Shape> shape;
  std::optional<source::Element> prototype;
  // As in an [[object]].
  source::Element properties{.kind = source::Element::Kind::kTable};
};

// Adds `entry` to `table`. Tables merge, `true` leaves one as it is, and all else replaces.
void Overlay(source::Element& table, source::Element entry);

}  // namespace realmkeep::world
