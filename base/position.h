#pragma once

#include <absl/status/statusor.h>

#include <algorithm>
#include <compare>
#include <cstdint>
#include <string>
#include <utility>

#include "base/limits.h"

namespace realmkeep {

// A cell's coordinates, or a step between cells: x runs east, y south, and z is the level.
struct Position {
  // Refuses coordinates past the limits, naming the limit.
  static absl::StatusOr<Position> Checked(int64_t x, int64_t y, int64_t z);

  constexpr bool WithinLimits() const {
    return x >= -limits::kMaxCoordinate && x <= limits::kMaxCoordinate &&
           y >= -limits::kMaxCoordinate && y <= limits::kMaxCoordinate && z >= -limits::kMaxLevel &&
           z <= limits::kMaxLevel;
  }

  // "x,y,z"
  std::string ToString() const;

  constexpr Position operator+(Position step) const { return {x + step.x, y + step.y, z + step.z}; }
  auto operator<=>(const Position&) const = default;

  template <class Hash>
  friend Hash AbslHashValue(Hash hash, Position at) {
    return Hash::combine(std::move(hash), at.x, at.y, at.z);
  }

  int32_t x = 0;
  int32_t y = 0;
  int32_t z = 0;
};

// A rectangle of cells, edges included, on every level.
struct Bounds {
  constexpr bool Contains(Position at) const {
    return at.x >= west && at.x <= east && at.y >= north && at.y <= south;
  }

  // The nearest cell inside.
  constexpr Position Clamp(Position at) const {
    return {std::clamp(at.x, west, east), std::clamp(at.y, north, south), at.z};
  }

  // "west,north to east,south"
  std::string ToString() const;

  bool operator==(const Bounds&) const = default;

  int32_t west = 0;
  int32_t north = 0;
  int32_t east = 0;
  int32_t south = 0;
};

}  // namespace realmkeep
