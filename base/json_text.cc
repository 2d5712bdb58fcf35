#include "base/json_text.h"

#include <algorithm>

#include "base/text.h"

namespace realmkeep {
namespace {

constexpr auto kIsPlain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };

}  // namespace

void WriteJsonString(std::string_view text, std::string& out) {
  out += '"';
  while (!text.empty()) {
    const size_t plain = std::ranges::find_if_not(text, kIsPlain) - text.begin();
    if (plain > 0) {
      out += text.substr(0, plain);
      text.remove_prefix(plain);
      continue;
    }
    const size_t size = Utf8CharacterSize(text);
    const auto lead = static_cast<unsigned char>(text[0]);
    if (size == 0) {
      out += "\\ufffd";
    } else if (lead == '"' || lead == '\\') {
      out += {'\\', text[0]};
    } else if (const auto last = static_cast<unsigned char>(text[size - 1]);
               lead < 0x20 || lead == 0x7F || (lead == 0xC2 && last < 0xA0)) {
      out += fmt::format("\\u{:04x}", last);
    } else {
      out += text.substr(0, size);
    }
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  out += '"';
}

}  // namespace realmkeep
