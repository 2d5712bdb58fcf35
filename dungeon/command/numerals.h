#pragma once

// Numbers as players type them.

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/phrasebook.h"

namespace realmkeep::command {

struct Numeral {
  // One that is too large for this is as large as can be.
  int64_t value = 0;
  // How many words it took.
  size_t length = 1;
};

// The number that the words begin with: "12", "-3", "twelve", "twenty-one" or "twenty one".
std::optional<Numeral> ReadNumeral(std::span<const std::string_view> words,
                                   const Phrasebook& phrases);

// Digits alone, with any minus sign.
std::optional<int64_t> ReadDigits(std::string_view word);

// The word's place, from 1, in the list that the text with this key is; 0 if it is not there.
int64_t PlaceInList(std::string_view word, const Phrasebook& phrases, std::string_view key);

}  // namespace realmkeep::command
