#include "realm/world/map_sprite.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "proto/properties.pb.h"

namespace realmkeep::world {
namespace {

using source::Element;
using Kind = Element::Kind;

class FieldWriter {
 public:
  explicit FieldWriter(Element& table) : table_(table) {}

  void Number(std::string_view key, double value) const {
    // Or a dump would show what divisions leave in the last digits.
    constexpr double kSteps = 1e5, kMost = 1 << 30;
    value = std::isnan(value) ? 0 : std::round(std::clamp(value, -kMost, kMost) * kSteps) / kSteps;
    table_.Add(key, Kind::kNumber, table_.where).SetNumber(value);
  }

  void NumberUnless(std::string_view key, double value, double usual) const {
    if (std::abs(value - usual) > 1e-5) Number(key, value);
  }

  void TextIfAny(std::string_view key, const std::string& value) const {
    if (!value.empty()) table_.Add(key, Kind::kText, table_.where).text = value;
  }

  void FlagIfSet(std::string_view key, bool value) const {
    if (value) table_.Add(key, Kind::kBool, table_.where).truth = true;
  }

 private:
  Element& table_;
};

void AddFrames(const tiled::Picture& picture, Element& sprite) {
  if (picture.frames.empty()) return;
  Element& list = sprite.Add("frames", Kind::kList, sprite.where);
  for (const auto& [clip, ms] : picture.frames) {
    const FieldWriter frame(list.Add(list.key, Kind::kTable, list.where));
    frame.Number("x", clip.x);
    frame.Number("y", clip.y);
    frame.Number("ms", ms);
    frame.TextIfAny("image", clip.image != picture.clip.image ? clip.image : "");
    frame.NumberUnless("width", clip.width, picture.clip.width);
    frame.NumberUnless("height", clip.height, picture.clip.height);
  }
}

}  // namespace

Element SpriteOf(const tiled::Picture& picture, const Meaning& meaning, source::Location where) {
  Element sprite{.kind = Kind::kTable, .where = where, .key = "Sprite", .key_where = where};
  const FieldWriter fields(sprite);
  fields.TextIfAny("image", picture.clip.image);
  fields.Number("x", picture.clip.x);
  fields.Number("y", picture.clip.y);
  fields.Number("width", picture.clip.width);
  fields.Number("height", picture.clip.height);
  fields.NumberUnless("columns", picture.size.x, 0);
  fields.NumberUnless("rows", picture.size.y, 0);
  fields.NumberUnless("offset_x", picture.offset.x, 0);
  fields.NumberUnless("offset_y", picture.offset.y, 0);
  fields.FlagIfSet("flip_diagonal", picture.flip_diagonal);
  fields.FlagIfSet("flip_x", picture.flip_x);
  fields.FlagIfSet("flip_y", picture.flip_y);
  fields.NumberUnless("rotation", picture.rotation, 0);
  fields.NumberUnless("opacity", picture.glaze.opacity, 1);
  fields.TextIfAny("tint", picture.glaze.Tint());
  fields.TextIfAny("transparent", picture.transparent);
  fields.NumberUnless("layer", picture.layer, 0);
  fields.FlagIfSet("upright", meaning.upright.value_or(false));
  fields.FlagIfSet("overhead", meaning.overhead.value_or(false));
  AddFrames(picture, sprite);
  return sprite;
}

FieldMask FieldsOfOneImage() {
  using Sprite = proto::Sprite;
  FieldMask fields = 0;
  for (const int number :
       {Sprite::kColumnsFieldNumber, Sprite::kRowsFieldNumber, Sprite::kOffsetXFieldNumber,
        Sprite::kOffsetYFieldNumber, Sprite::kFlipDiagonalFieldNumber, Sprite::kFlipXFieldNumber,
        Sprite::kFlipYFieldNumber, Sprite::kRotationFieldNumber, Sprite::kTransparentFieldNumber,
        Sprite::kFramesFieldNumber, Sprite::kVariantsFieldNumber, Sprite::kJoinsFieldNumber}) {
    fields |= FieldBit(number);
  }
  return fields;
}

}  // namespace realmkeep::world
