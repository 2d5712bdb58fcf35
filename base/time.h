#pragma once

#include <chrono>

namespace realmkeep {

using Duration = std::chrono::microseconds;
using Milliseconds = std::chrono::milliseconds;

// A reading of a Clock. It never goes back, and means nothing to another process.
using Time = std::chrono::time_point<std::chrono::steady_clock, Duration>;

inline constexpr Time kNever = Time::max();

}  // namespace realmkeep
