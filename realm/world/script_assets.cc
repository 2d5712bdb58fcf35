#include "realm/world/script_assets.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

namespace realmkeep::world {
namespace {

// A string or a comment of Lua's.
struct Lexeme {
  // What stands between its delimiters, as written. Empty for a comment.
  std::string_view inside;
  size_t size;
};

// One in brackets, such as [[this]] or [==[this]==], if `text` starts with one.
std::optional<Lexeme> LongString(std::string_view text) {
  if (!text.starts_with('[')) return std::nullopt;
  const size_t second = text.find_first_not_of('=', 1);
  if (second == std::string_view::npos || text[second] != '[') return std::nullopt;
  const std::string closer = "]" + std::string(second - 1, '=') + "]";
  const size_t end = std::min(text.find(closer, second), text.size());
  return Lexeme{text.substr(second + 1, end - second - 1), end + closer.size()};
}

std::optional<Lexeme> LexemeAtStartOf(std::string_view text) {
  if (text.starts_with("--")) {
    const std::optional<Lexeme> block = LongString(text.substr(2));
    return Lexeme{"", block ? block->size + 2 : std::min(text.find('\n'), text.size())};
  }
  if (text[0] != '"' && text[0] != '\'') return LongString(text);
  size_t end = 1;
  while (end < text.size() && text[end] != text[0]) end += text[end] == '\\' ? 2 : 1;
  return Lexeme{text.substr(1, end - 1), end + 1};
}

// Not a folder, a format, a pattern, or the start of a concatenation.
bool IsWholePath(std::string_view string, std::string_view code_after) {
  code_after.remove_prefix(std::min(code_after.find_first_not_of(" \t\n"), code_after.size()));
  return !string.ends_with('/') && string.find_first_of("%*\\") == std::string_view::npos &&
         !code_after.starts_with("..");
}

}  // namespace

void CheckAssetsOfScript(const source::File& script, source::AssetChecker& assets,
                         source::Report& report) {
  source::Locator locator(script.text, script.start);
  for (std::string_view rest = script.text; !rest.empty();) {
    const size_t offset = script.text.size() - rest.size();
    const auto [string, size] = LexemeAtStartOf(rest).value_or(Lexeme{"", 1});
    rest.remove_prefix(std::min(size, rest.size()));
    if (!string.starts_with(source::kAssets) || !IsWholePath(string, rest)) continue;
    if (const std::string fault = assets.FaultOf(std::string(string)); !fault.empty()) {
      report.Warn(locator.At(offset), "\"{}\" will not be served: {}", string, fault);
    }
  }
}

}  // namespace realmkeep::world
