#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/position.h"

namespace realmkeep {

// What a dungeon's file says of the place as a whole. Only a rebuild changes it. Plain data.
struct Environment {
  enum class Light : uint8_t { kOutdoors, kIndoors, kDark };
  // As authors write them.
  static constexpr std::array<std::string_view, 3> kLightNames{"outdoors", "indoors", "dark"};

  // An image that belongs to no cell.
  struct ImageLayer {
    bool operator==(const ImageLayer&) const = default;

    // A serialized Sprite.
    std::string sprite;
    int32_t z = 0;
    bool repeat_x = false;
    bool repeat_y = false;
  };

  // A dungeon into which players walk over an edge of this one.
  struct Neighbour {
    bool operator==(const Neighbour&) const = default;

    std::string dungeon;
    // Where its cell 0,0 and its bounds lie among the cells of this one.
    Position origin;
    Bounds area;
  };

  bool operator==(const Environment&) const = default;

  // For a cell outside the dungeon's own bounds. Null if it is nobody's.
  const Neighbour* NeighbourAt(Position cell) const {
    for (const Neighbour& neighbour : neighbours) {
      if (neighbour.area.Contains(cell)) return &neighbour;
    }
    return nullptr;
  }

  Light light = Light::kOutdoors;
  // A cell's size in the pixels of the dungeon's art; 0 if it has none.
  uint32_t tile_width = 0;
  uint32_t tile_height = 0;
  std::vector<ImageLayer> image_layers;
  std::vector<Neighbour> neighbours;
  // No part of the API. What Horizon reads; empty in a plan, which has `ahead` instead.
  std::string ground_ahead;
};

}  // namespace realmkeep
