// The input is a bundle of a world's files, or one dungeon in TOML.

#include <cstddef>
#include <cstdint>

#include "tests/fuzz/bundle.h"
#include "tests/fuzz/mutate.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  realmkeep::fuzz::ReadBundle({reinterpret_cast<const char*>(data), size}, "dungeons/first.toml",
                              /*prototypes=*/"");
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  return realmkeep::fuzz::MutateText(data, size, max_size, seed);
}
