#include "dungeon/command/words.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "base/limits.h"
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

bool IsTakenByRealm(std::string_view verb) {
  // A number chooses from a menu.
  return IsAmong(verb, "ban color colour create kick login quit who") ||
         std::ranges::all_of(verb, absl::ascii_isdigit);
}

std::optional<Position> StepOf(std::string_view verb) {
  if (verb == "n") return Position{0, -1};
  if (verb == "s") return Position{0, 1};
  if (verb == "e") return Position{1, 0};
  if (verb == "w") return Position{-1, 0};
  return std::nullopt;
}

std::optional<Position> DiagonalStepOf(std::string_view verb) {
  if (verb == "ne" || verb == "northeast") return Position{1, -1};
  if (verb == "nw" || verb == "northwest") return Position{-1, -1};
  if (verb == "se" || verb == "southeast") return Position{1, 1};
  if (verb == "sw" || verb == "southwest") return Position{-1, 1};
  return std::nullopt;
}

std::vector<std::string_view> SplitIntoWords(std::string_view text) {
  std::vector<std::string_view> words;
  for (size_t end = 0, start = 0; (start = text.find_first_not_of(' ', end)) != text.npos;) {
    end = text.find(' ', start);
    words.push_back(text.substr(start, end - start));
  }
  return words;
}

std::vector<Parting> PartingsOf(std::string_view text,
                                std::initializer_list<std::string_view> prepositions) {
  const std::vector<std::string_view> words = SplitIntoWords(text);
  std::vector<Parting> partings;
  for (size_t i = 0; i + 1 < words.size() && partings.size() < limits::kMaxNameWords; ++i) {
    if (std::ranges::find(prepositions, Lower(words[i])) == prepositions.end()) continue;
    partings.push_back({std::string(Trim({text.begin(), words[i].begin()})),
                        std::string(words[i + 1].begin(), text.end())});
  }
  return partings;
}

std::string WriteCell(Position cell) {
  return cell.z == 0 ? fmt::format("{},{}", cell.x, cell.y)
                     : fmt::format("{},{},{}", cell.x, cell.y, cell.z);
}

std::optional<Position> ReadCell(std::string_view text) {
  std::istringstream numbers{std::string(text)};
  int64_t x = 0, y = 0, z = 0;
  char comma = 0;
  if (!(numbers >> x >> comma >> y) || comma != ',') return std::nullopt;
  if (numbers >> comma && (comma != ',' || !(numbers >> z))) return std::nullopt;
  const absl::StatusOr<Position> cell = Position::Checked(x, y, z);
  return cell.ok() ? std::optional(*cell) : std::nullopt;
}

bool IsAmong(std::string_view word, std::string_view list) {
  return !word.empty() && fmt::format(" {} ", list).find(fmt::format(" {} ", word)) != list.npos;
}

std::string Lower(std::string_view text) { return absl::AsciiStrToLower(std::string(text)); }

}  // namespace realmkeep::command
