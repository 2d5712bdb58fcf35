#pragma once

#include <cstdint>
#include <string>

#include "realm/world/tiled/fields.h"

namespace realmkeep::tiled {

// How a tile looks: a rectangle of an image, in pixels.
struct Picture {
  // Empty if there is no such file.
  std::string image;
  uint32_t x = 0;
  uint32_t y = 0;
  // Zero for the whole image.
  uint32_t width = 0;
  uint32_t height = 0;
};

// A tileset's one image, cut into a grid.
class Sheet {
 public:
  Sheet() = default;
  Sheet(std::string image, const Fields& tileset);

  Picture Cut(uint32_t tile) const;

 private:
  Picture first_;
  uint32_t spacing_ = 0;
  uint32_t columns_ = 0;
};

// For a tile with an image of its own.
Picture PictureOf(std::string image, const Fields& tile);

}  // namespace realmkeep::tiled
