#include "realm/world/tiled/picture.h"

#include <algorithm>
#include <utility>

namespace realmkeep::tiled {
namespace {

// A picture that makes no sense is no reason to refuse a map.
uint32_t Pixels(const Fields& fields, std::string_view key) {
  constexpr double kMost = 1 << 20;
  return static_cast<uint32_t>(std::clamp(fields.Number(key), 0.0, kMost));
}

}  // namespace

Sheet::Sheet(std::string image, const Fields& tileset) {
  if (image.empty()) return;
  const uint32_t margin = Pixels(tileset, "margin");
  first_ = {std::move(image), margin, margin, Pixels(tileset, "tilewidth"),
            Pixels(tileset, "tileheight")};
  spacing_ = Pixels(tileset, "spacing");
  columns_ = Pixels(tileset, "columns");
  // Old files leave the columns to be worked out.
  if (const uint32_t width = Pixels(tileset, "imagewidth");
      columns_ == 0 && first_.width > 0 && width > margin) {
    columns_ = (width - margin + spacing_) / (first_.width + spacing_);
  }
}

Picture Sheet::Cut(uint32_t tile) const {
  if (columns_ == 0) return {};
  Picture picture = first_;
  picture.x += tile % columns_ * (picture.width + spacing_);
  picture.y += tile / columns_ * (picture.height + spacing_);
  return picture;
}

Picture PictureOf(std::string image, const Fields& tile) {
  if (image.empty()) return {};
  return {std::move(image), Pixels(tile, "x"), Pixels(tile, "y"), Pixels(tile, "width"),
          Pixels(tile, "height")};
}

}  // namespace realmkeep::tiled
