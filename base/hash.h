#pragma once

#include <cstdint>
#include <string_view>

namespace realmkeep {

// XXH3, which is the same in every process and every release.
uint64_t StableHash(std::string_view bytes, uint64_t seed = 0);

}  // namespace realmkeep
