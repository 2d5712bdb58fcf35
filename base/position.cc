#include "base/position.h"

#include "base/status.h"

namespace realmkeep {

absl::StatusOr<Position> Position::Checked(int64_t x, int64_t y, int64_t z) {
  for (const int64_t coordinate : {x, y}) {
    if (coordinate < -limits::kMaxCoordinate || coordinate > limits::kMaxCoordinate) {
      return Invalid("the coordinate {} is past the limit of {} either way", coordinate,
                     limits::kMaxCoordinate);
    }
  }
  if (z < -limits::kMaxLevel || z > limits::kMaxLevel) {
    return Invalid("the level {} is past the limit of {} either way", z, limits::kMaxLevel);
  }
  return Position{static_cast<int32_t>(x), static_cast<int32_t>(y), static_cast<int32_t>(z)};
}

std::string Position::ToString() const { return fmt::format("{},{},{}", x, y, z); }

std::string Bounds::ToString() const {
  return fmt::format("{},{} to {},{}", west, north, east, south);
}

}  // namespace realmkeep
