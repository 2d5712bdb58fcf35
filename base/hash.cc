#include "base/hash.h"

#include <xxhash.h>

namespace realmkeep {

uint64_t StableHash(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace realmkeep
