#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "realm/world/tiled/fields.h"

namespace realmkeep::tiled {

// A global tile id without the four bits that flip and turn the tile. 0 is no tile.
constexpr uint32_t WithoutFlags(uint32_t gid) { return gid & 0x0FFF'FFFF; }

// Decodes the "data" of `block`, which is `layer` itself or one of its chunks, to exactly `count`
// global tile ids.
std::optional<std::vector<uint32_t>> ReadTileData(const Fields& layer, const Fields& block,
                                                  size_t count, source::Report& report);

}  // namespace realmkeep::tiled
