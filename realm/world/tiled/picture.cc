#include "realm/world/tiled/picture.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

namespace realmkeep::tiled {
namespace {

// A picture that makes no sense is no reason to refuse a map.
uint32_t Pixels(const Fields& fields, std::string_view key) {
  constexpr double kMost = 1 << 20;
  return static_cast<uint32_t>(std::clamp(fields.Number(key), 0.0, kMost));
}

// As 0xAARRGGBB. Tiled may leave out the "#", and the opacity.
std::optional<uint32_t> ColorOf(const Fields& fields, std::string_view key) {
  std::string digits = fields.Text(key);
  std::erase(digits, '#');
  if (digits.size() == 6) digits.insert(0, "ff");
  uint32_t color = 0;
  const char* const end = digits.data() + digits.size();
  const bool is_sound =
      digits.size() == 8 && std::from_chars(digits.data(), end, color, 16).ptr == end;
  return is_sound ? std::optional(color) : std::nullopt;
}

}  // namespace

Glaze Glaze::Under(const Fields& layer) const {
  const uint32_t tint = ColorOf(layer, "tintcolor").value_or(UINT32_MAX);
  const auto part = [&](int shift) { return (tint >> shift & 0xFF) / 255.0; };
  const double own =
      layer.Find("opacity") != nullptr ? std::clamp(layer.Number("opacity"), 0.0, 1.0) : 1;
  return {opacity * own * part(24), red * part(16), green * part(8), blue * part(0)};
}

std::string Glaze::Tint() const {
  if (red == 1 && green == 1 && blue == 1) return "";
  const auto byte = [](double part) { return std::lround(255 * part); };
  return fmt::format("#{:02x}{:02x}{:02x}", byte(red), byte(green), byte(blue));
}

void Picture::Flip(uint32_t gid) {
  flip_x = (gid >> 31 & 1) != 0;
  flip_y = (gid >> 30 & 1) != 0;
  flip_diagonal = (gid >> 29 & 1) != 0;
}

Sheet::Sheet(std::string image, const Fields& tileset) {
  if (image.empty()) return;
  const uint32_t margin = Pixels(tileset, "margin");
  first_ = WholePicture(std::move(image), tileset);
  Clip& clip = first_.clip;
  clip = {clip.image, margin, margin, Pixels(tileset, "tilewidth"), Pixels(tileset, "tileheight")};
  first_.pixels = {static_cast<double>(clip.width), static_cast<double>(clip.height)};
  spacing_ = Pixels(tileset, "spacing");
  columns_ = Pixels(tileset, "columns");
  // Old files leave the columns to be worked out.
  if (const uint32_t width = Pixels(tileset, "imagewidth");
      columns_ == 0 && clip.width > 0 && width > margin) {
    columns_ = (width - margin + spacing_) / (clip.width + spacing_);
  }
}

Picture Sheet::Cut(uint32_t tile) const {
  if (columns_ == 0) return {};
  Picture picture = first_;
  picture.clip.x += tile % columns_ * (picture.clip.width + spacing_);
  picture.clip.y += tile / columns_ * (picture.clip.height + spacing_);
  return picture;
}

Picture PictureOfTile(std::string image, const Fields& tile) {
  if (image.empty()) return {};
  Picture picture = WholePicture(std::move(image), tile);
  Clip& clip = picture.clip;
  clip = {clip.image, Pixels(tile, "x"), Pixels(tile, "y"), Pixels(tile, "width"),
          Pixels(tile, "height")};
  if (clip.width > 0 && clip.height > 0) {
    picture.pixels = {static_cast<double>(clip.width), static_cast<double>(clip.height)};
  }
  return picture;
}

Picture WholePicture(std::string image, const Fields& owner) {
  Picture picture{.clip = {std::move(image)},
                  .pixels = {static_cast<double>(Pixels(owner, "imagewidth")),
                             static_cast<double>(Pixels(owner, "imageheight"))}};
  if (const std::optional<uint32_t> color = ColorOf(owner, "transparentcolor")) {
    picture.transparent = fmt::format("#{:06x}", *color & 0xFFFFFF);
  }
  return picture;
}

}  // namespace realmkeep::tiled
