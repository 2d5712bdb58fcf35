#pragma once

#include <cstddef>
#include <cstdint>

namespace realmkeep::fuzz {

// A mutator for libFuzzer. Random bytes seldom get past the syntax of TOML, XML or JSON, so it
// mostly changes whole words and lines.
size_t MutateText(uint8_t* data, size_t size, size_t max_size, unsigned seed);

}  // namespace realmkeep::fuzz
