#pragma once

// The sides of a cell, which authors write as letters. No part of the API.

#include <absl/status/status.h>

#include <cstdint>
#include <string_view>

#include "base/position.h"
#include "base/status.h"
#include "base/text.h"

namespace realmkeep {

// A bit for each letter of kSideLetters.
using Sides = uint8_t;
inline constexpr std::string_view kSideLetters = "nsew";

constexpr Sides SidesNamed(std::string_view letters) {
  Sides sides = 0;
  for (size_t i = 0; i < kSideLetters.size(); ++i) {
    if (letters.find(kSideLetters[i]) != std::string_view::npos) sides |= 1 << i;
  }
  return sides;
}

// Those of the cell `from` that face `to`: two, if that lies on neither its row nor its column.
constexpr Sides SidesTowards(Position from, Position to) {
  return SidesNamed(to.y < from.y   ? "n"
                    : to.y > from.y ? "s"
                                    : "") |
         SidesNamed(to.x > from.x   ? "e"
                    : to.x < from.x ? "w"
                                    : "");
}

inline absl::Status CheckSides(std::string_view letters) {
  if (letters.find_first_not_of(kSideLetters) == std::string_view::npos) return absl::OkStatus();
  return Invalid(R"("{}" must be made of the letters n, s, e and w, as in "ne")",
                 Printable(letters));
}

}  // namespace realmkeep
