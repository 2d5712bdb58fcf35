#pragma once

// Names that a reader could take for each other. No part of the API. Any thread may use this.

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace realmkeep::kit {

// What is left of a name without what a glance misses: separators, and the differences among I, l
// and 1, O and 0, rn and m, and vv and w. Numbers stay apart: "bot1_11" is not "bot11_1".
inline std::string SkeletonOf(std::string_view name) {
  std::string skeleton;
  for (size_t i = 0; i < name.size(); ++i) {
    const char letter = name[i];
    if (letter == '-' || letter == '_' || letter == ' ') {
      const bool parts_numbers = i > 0 && i + 1 < name.size() && absl::ascii_isdigit(name[i - 1]) &&
                                 absl::ascii_isdigit(name[i + 1]);
      if (parts_numbers) skeleton += '-';
    } else if (letter == 'n' && skeleton.ends_with('r')) {
      skeleton.back() = 'm';
    } else if (letter == 'v' && skeleton.ends_with('v')) {
      skeleton.back() = 'w';
    } else if (letter == 'I' || letter == '1') {
      skeleton += 'l';
    } else if (letter == '0') {
      skeleton += 'o';
    } else {
      // A capital L is not easily taken for an I, so "ALI" is not "all".
      skeleton += letter == 'L' ? letter : absl::ascii_tolower(letter);
    }
  }
  return skeleton;
}

// As it is written, and as it is typed: "Ian" looks like "lan", and is "ian".
inline std::array<std::string, 2> SkeletonsOf(std::string_view name) {
  return {SkeletonOf(name), SkeletonOf(absl::AsciiStrToLower(std::string(name)))};
}

inline bool LookAlike(std::string_view one, std::string_view other) {
  const auto ours = SkeletonsOf(one);
  return std::ranges::find_first_of(ours, SkeletonsOf(other)) != ours.end();
}

// Whether a line from one of that name would seem to come from the reader, or from the realm.
inline bool PassesForTheRealm(std::string_view name) {
  constexpr std::string_view kWords[] = {"admin",     "administrator", "all", "announcement",
                                         "everybody", "everyone",      "me",  "moderator",
                                         "server",    "system",        "you"};
  return std::ranges::any_of(kWords, [&](std::string_view word) { return LookAlike(name, word); });
}

}  // namespace realmkeep::kit
