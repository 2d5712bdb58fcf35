#pragma once

#include <cstdint>
#include <string_view>

#include "base/time.h"

namespace realmkeep {

// A moment in a realm's own reckoning.
struct Date {
  bool is_night() const { return hour < 6 || hour >= 20; }

  // Both count from 1, and `day` does not start again with a new year.
  int64_t day = 1;
  int64_t year = 1;
  int hour = 0;
  int minute = 0;
  // "spring", "summer", "autumn" or "winter".
  std::string_view season;
  // "new", "waxing", "full" or "waning".
  std::string_view moon;
};

// How the time that a realm has spent running becomes a date. A realm begins at 8 in the morning,
// on the first day of spring, under a new moon.
struct Calendar {
  Date DateAt(Duration running) const;
  // From the midnight that began the first day.
  Duration Elapsed(Duration running) const;

  Milliseconds day = std::chrono::minutes(24);
  int64_t days_per_moon = 8;
  int64_t days_per_season = 16;
};

}  // namespace realmkeep
