#include "dungeon/properties/appearance.h"

#include <absl/strings/ascii.h>

#include <charconv>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "dungeon/properties/sides.h"

namespace realmkeep {
namespace {

// The values are those of CSS.
constexpr std::pair<std::string_view, uint32_t> kNamedColors[] = {
    {"black", 0x000000},  {"blue", 0x0000FF},    {"brown", 0xA52A2A},  {"cyan", 0x00FFFF},
    {"gold", 0xFFD700},   {"gray", 0x808080},    {"green", 0x008000},  {"grey", 0x808080},
    {"lime", 0x00FF00},   {"magenta", 0xFF00FF}, {"maroon", 0x800000}, {"navy", 0x000080},
    {"olive", 0x808000},  {"orange", 0xFFA500},  {"pink", 0xFFC0CB},   {"purple", 0x800080},
    {"red", 0xFF0000},    {"silver", 0xC0C0C0},  {"teal", 0x008080},   {"white", 0xFFFFFF},
    {"yellow", 0xFFFF00},
};

// One character as people count them may be several code points: an accent, or a joined emoji.
bool IsOneGlyph(std::string_view glyph) {
  constexpr size_t kMostBytes = 32;
  if (glyph.size() > kMostBytes || Printable(glyph) != glyph) return false;
  glyph.remove_prefix(Utf8CharacterSize(glyph));
  for (const char byte : glyph) {
    if (absl::ascii_isascii(byte)) return false;
  }
  return true;
}

}  // namespace

absl::Status Graphic::Validate(const State& state) {
  if (!IsOneGlyph(state.glyph())) {
    return Invalid("the glyph \"{}\" must be one printable character", Printable(state.glyph()));
  }
  return CheckColor(state.color());
}

absl::Status Graphic::CheckColor(std::string_view color) {
  if (color.empty() || ParseColor(color)) return absl::OkStatus();
  std::vector<std::string_view> names;
  for (const auto& [name, rgb] : kNamedColors) names.push_back(name);
  return Invalid(R"(the color "{}" must be "#rrggbb", "#rgb" or a name such as "red"{})",
                 Printable(color), DidYouMean(color, names));
}

absl::Status Sprite::Validate(const State& state) {
  if (!(state.opacity() >= 0 && state.opacity() <= 1)) {
    return Invalid("opacity must be between 0 and 1, not {}", state.opacity());
  }
  if (!(state.columns() >= 0 && state.rows() >= 0)) return Invalid("a size cannot be negative");
  RK_RETURN_IF_ERROR(Graphic::CheckColor(state.tint()));
  return Graphic::CheckColor(state.transparent());
}

absl::Status Animations::Validate(const State& state) {
  for (const State::Strip* strip :
       {&state.idle(), &state.walk(), &state.act(), &state.die(), &state.open()}) {
    if (strip->frames() == 0 || strip->ms() == 0)
      return Invalid("frames and ms must be at least 1");
    RK_RETURN_IF_ERROR(CheckSides(strip->facings()));
  }
  return CheckSides(state.facings());
}

std::optional<uint32_t> Graphic::ParseColor(std::string_view color) {
  if (!color.starts_with('#')) {
    const std::string lower = absl::AsciiStrToLower(std::string(color));
    for (const auto& [name, rgb] : kNamedColors) {
      if (name == lower) return rgb;
    }
    return std::nullopt;
  }
  uint32_t value = 0;
  const char* end = color.data() + color.size();
  if (std::from_chars(&color[0] + 1, end, value, 16).ptr != end) return std::nullopt;
  switch (color.size() - 1) {
    case 3:
      return ((value & 0xF00) << 8 | (value & 0xF0) << 4 | (value & 0xF)) * 0x11;
    case 6:
    case 8:  // Tiled writes #aarrggbb.
      return value & 0xFFFFFF;
    default:
      return std::nullopt;
  }
}

}  // namespace realmkeep
