#include "dungeon/command/words.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace realmkeep::command {
namespace {

constexpr std::pair<std::string_view, std::string_view> kSpellings[] = {
    {"north", "n"},    {"south", "s"},     {"east", "e"},        {"west", "w"},
    {"l", "look"},     {"i", "inventory"}, {"inv", "inventory"}, {"get", "take"},
    {"wear", "equip"}, {"wield", "equip"}, {"tell", "whisper"},  {"?", "help"}};

std::string_view Trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

}  // namespace

Words Words::Of(std::string_view line) {
  line = Trim(line);
  const size_t gap = std::min(line.find_first_of(" \t"), line.size());
  return {Lower(line.substr(0, gap)), std::string(Trim(line.substr(gap)))};
}

Words ReadCommand(std::string_view line) {
  const Words words = Words::Of(line);
  const auto* other =
      std::ranges::find(kSpellings, words.verb, [](auto& pair) { return pair.first; });
  return {Printable(other != std::end(kSpellings) ? other->second : words.verb),
          Printable(words.text)};
}

std::optional<Position> StepOf(std::string_view verb) {
  if (verb == "n") return Position{0, -1};
  if (verb == "s") return Position{0, 1};
  if (verb == "e") return Position{1, 0};
  if (verb == "w") return Position{-1, 0};
  return std::nullopt;
}

std::string Lower(std::string_view text) { return absl::AsciiStrToLower(std::string(text)); }

}  // namespace realmkeep::command
