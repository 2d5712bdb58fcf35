#include "realm/gateway/terminal.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace realmkeep::gateway {
namespace {

constexpr std::string_view kIndent = "    ";

struct Character {
  std::string_view bytes;
  utf8proc_int32_t code = 0;
};

// Takes one off the front of a text that is not empty. A stray byte counts as U+FFFD.
Character TakeCharacter(std::string_view& text) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t size = utf8proc_iterate(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  const Character character{text.substr(0, size > 0 ? size : 1), size > 0 ? code : 0xFFFD};
  text.remove_prefix(character.bytes.size());
  return character;
}

// Terminals disagree about what is not ASCII, so this errs on the wide side.
int WidthOf(std::string_view text) {
  int width = 0;
  while (!text.empty()) width += std::max(1, utf8proc_charwidth(TakeCharacter(text).code));
  return width;
}

// The SGR code for one of the cube, which has red, green and blue from 0 to 5.
int NearestOfSixteen(int color) {
  constexpr int kDarkGrey = 90, kGrey = 37, kDim = 30, kBright = 90;
  const std::array levels{(color - 16) / 36, (color - 16) / 6 % 6, (color - 16) % 6};
  const auto [least, most] = std::ranges::minmax(levels);
  // Black would not show.
  if (most - least <= 1 && most < 5) return most <= 1 ? kDarkGrey : kGrey;
  int code = most >= 4 ? kBright : kDim;
  for (int i = 0; i < 3; ++i) {
    if (most - least <= 1 || 2 * levels[i] > least + most) code += 1 << i;
  }
  return code;
}

}  // namespace

std::string ToAscii(std::string_view text) {
  std::string ascii;
  while (!text.empty()) {
    std::array<utf8proc_int32_t, 4> parts{};
    const utf8proc_ssize_t count = utf8proc_decompose_char(
        TakeCharacter(text).code, parts.data(), parts.size(),
        static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_STRIPMARK), nullptr);
    if (count != 0) ascii += count == 1 && parts[0] < 0x80 ? static_cast<char>(parts[0]) : '?';
  }
  return ascii;
}

std::string ToSixteenColors(std::string_view text) {
  constexpr std::string_view kOpening = "\x1b[38;5;";
  std::string result;
  for (size_t at = 0; (at = text.find(kOpening)) != text.npos;) {
    result += text.substr(0, at);
    text.remove_prefix(at + kOpening.size());
    int color = 0;
    const char* const end = std::from_chars(text.data(), text.data() + text.size(), color).ptr;
    text.remove_prefix(end - text.data());
    result += fmt::format("\x1b[{}", NearestOfSixteen(color));
  }
  return result += text;
}

std::string WrapAndIndent(std::string_view text, int columns) {
  std::string wrapped, line;
  int width = 0;
  while (!text.empty()) {
    const std::string_view next = TakeCharacter(text).bytes;
    if (next != "\n" && width + WidthOf(next) < columns) {
      line += next;
      width += WidthOf(next);
      continue;
    }
    const bool is_gap = next == " " || next == "\n";
    const size_t space = line.rfind(' ');
    const bool carries_word = !is_gap && space != line.npos && space > kIndent.size();
    wrapped += line.substr(0, carries_word ? space : line.npos) + '\n';
    line = fmt::format("{}{}{}", kIndent, carries_word ? line.substr(space + 1) : "",
                       is_gap ? "" : next);
    width = WidthOf(line);
  }
  return wrapped + line;
}

}  // namespace realmkeep::gateway
