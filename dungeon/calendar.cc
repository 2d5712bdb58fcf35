#include "dungeon/calendar.h"

#include <algorithm>

namespace realmkeep {

Duration Calendar::Elapsed(Duration running) const {
  return std::max(running, Duration::zero()) + Duration(day) / 3;
}

Date Calendar::DateAt(Duration running) const {
  constexpr std::string_view kSeasons[] = {"spring", "summer", "autumn", "winter"};
  constexpr std::string_view kMoons[] = {"new", "waxing", "full", "waning"};
  constexpr int kMinutesPerDay = 24 * 60;

  const Duration since_midnight = Elapsed(running);
  const int64_t days = since_midnight / day;
  const auto minutes = static_cast<int>(since_midnight % day * kMinutesPerDay / day);
  return {.day = days + 1,
          .year = days / (4 * days_per_season) + 1,
          .hour = minutes / 60,
          .minute = minutes % 60,
          .season = kSeasons[days / days_per_season % 4],
          .moon = kMoons[days % days_per_moon * 4 / days_per_moon]};
}

}  // namespace realmkeep
