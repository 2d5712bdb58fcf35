#pragma once

#include <cstdint>

#include "base/ids.h"

namespace realmkeep {

// Marks a text for a player as the report of what somebody said, so that a client can show it over
// the speaker's head without guessing from words that anyone could forge.
struct Voice {
  explicit operator bool() const { return word_bytes != 0; }

  // Those who speak and those who show it agree on the numbers.
  uint8_t channel = 0;
  // How much of the text's end is what was said.
  uint32_t word_bytes = 0;
  ObjectId speaker;
};

}  // namespace realmkeep
