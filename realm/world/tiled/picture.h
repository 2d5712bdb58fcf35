#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "realm/world/tiled/fields.h"
#include "realm/world/tiled/geometry.h"

namespace realmkeep::tiled {

// A rectangle of an image, in pixels.
struct Clip {
  // Empty if there is no such file.
  std::string image;
  uint32_t x = 0;
  uint32_t y = 0;
  // Zero for the whole image.
  uint32_t width = 0;
  uint32_t height = 0;
};

// What a layer does to the colours of all that is in it.
struct Glaze {
  // With that of a layer inside.
  Glaze Under(const Fields& layer) const;
  // "#rrggbb"; empty if it is white.
  std::string Tint() const;

  double opacity = 1;
  double red = 1;
  double green = 1;
  double blue = 1;
};

// How a tile or an image layer is drawn, in the terms of a Sprite.
struct Picture {
  struct Frame {
    Clip clip;
    uint32_t ms = 0;
  };

  // Takes the flips from the top bits of a global tile id.
  void Flip(uint32_t gid);

  Clip clip;
  // The size of the clip, also where that is the whole image; zero if the file does not say.
  Point pixels;
  // "#rrggbb", or empty.
  std::string transparent;
  std::vector<Frame> frames;

  bool flip_diagonal = false;
  bool flip_x = false;
  bool flip_y = false;
  // In cells. The size is zero for one that is a cell wide, and keeps its proportions.
  Point size;
  Point offset;
  double rotation = 0;
  Glaze glaze;
  uint32_t layer = 0;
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
Picture PictureOfTile(std::string image, const Fields& tile);

// All of the image of a layer, a tile or a tileset.
Picture WholePicture(std::string image, const Fields& owner);

}  // namespace realmkeep::tiled
