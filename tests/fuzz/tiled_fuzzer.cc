// The input is a Tiled map in XML or JSON, which the reader tells apart by content. Tilesets and
// templates may follow it, as in any bundle.

#include <cstddef>
#include <cstdint>

#include "tests/fuzz/bundle.h"
#include "tests/fuzz/mutate.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr std::string_view kPrototypes = "wall.Obstacle = {}\nchest.contents = ['wall']\n";
  realmkeep::fuzz::ReadBundle({reinterpret_cast<const char*>(data), size}, "dungeons/map.tmx",
                              kPrototypes);
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  return realmkeep::fuzz::MutateText(data, size, max_size, seed);
}
