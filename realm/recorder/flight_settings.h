#pragma once

#include <chrono>
#include <cstddef>

#include "base/time.h"

namespace realmkeep {

// How much of its past each dungeon keeps: at least `span`, unless that takes over half of `bytes`.
struct FlightSettings {
  Duration span = std::chrono::minutes(1);
  size_t bytes = size_t{16} << 20;
};

}  // namespace realmkeep
