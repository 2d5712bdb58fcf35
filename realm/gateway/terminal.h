#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace realmkeep::gateway {

// What a telnet client has said of its screen.
struct Terminal {
  enum class Colors : uint8_t { kNone, k16, k256 };

  // 0 while unknown.
  int columns = 0;
  int rows = 0;
  Colors colors = Colors::k256;
  bool has_utf8 = true;
  bool is_screen_reader = false;
};

// Letters lose their accents, and any other character that is not ASCII becomes "?".
std::string ToAscii(std::string_view text);

// Puts the nearest of ANSI's 16 colours in place of each of xterm's colour cube.
std::string ToSixteenColors(std::string_view text);

// Breaks a text so that it stays clear of the last column, at spaces where it can, and indents all
// lines but the first.
std::string WrapAndIndent(std::string_view text, int columns);

}  // namespace realmkeep::gateway
