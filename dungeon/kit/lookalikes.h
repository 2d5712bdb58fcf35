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

// Names that look alike have the same initial, which rules out most pairs cheaply.
inline char InitialOf(std::string_view name) {
  constexpr std::string_view kMistaken = "i10rv", kMistakenFor = "llomw";
  const size_t first = name.find_first_not_of("-_ ");
  const char letter = first == name.npos ? ' ' : absl::ascii_tolower(name[first]);
  const size_t index = kMistaken.find(letter);
  return index == kMistaken.npos ? letter : kMistakenFor[index];
}

inline bool LookAlike(std::string_view one, std::string_view other) {
  if (InitialOf(one) != InitialOf(other)) return false;
  const auto ours = SkeletonsOf(one);
  return std::ranges::find_first_of(ours, SkeletonsOf(other)) != ours.end();
}

inline bool LooksLikeAny(std::string_view name, const auto& others) {
  return std::ranges::any_of(others,
                             [&](std::string_view other) { return LookAlike(name, other); });
}

// Whether a line from one of that name would seem to come from the reader, or from the realm.
inline bool PassesForTheRealm(std::string_view name) {
  constexpr std::string_view kWords[] = {"all", "announcement", "everybody", "everyone",
                                         "me",  "server",       "system",    "you"};
  return LooksLikeAny(name, kWords);
}

// Whether it would seem to come from one who runs the realm.
inline bool PassesForStaff(std::string_view name) {
  constexpr std::string_view kTitles[] = {"admin", "administrator", "gamemaster", "gm",
                                          "mod",   "moderator",     "operator",   "staff"};
  return LooksLikeAny(name, kTitles);
}

}  // namespace realmkeep::kit
