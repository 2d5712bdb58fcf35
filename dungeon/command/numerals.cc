#include "dungeon/command/numerals.h"

#include <algorithm>
#include <charconv>
#include <string>
#include <vector>

#include "base/text.h"
#include "dungeon/command/words.h"

namespace realmkeep::command {

std::optional<Numeral> ReadNumeral(std::span<const std::string_view> words,
                                   const Phrasebook& phrases) {
  if (words.empty()) return std::nullopt;
  if (const std::optional<int64_t> value = ReadDigits(words[0])) return Numeral{*value};
  const auto small = [&](std::string_view word) {
    return PlaceInList(word, phrases, "command.numbers");
  };
  if (const int64_t value = small(words[0])) return Numeral{value};

  const size_t hyphen = words[0].find('-');
  const int64_t tens = 10 * PlaceInList(words[0].substr(0, hyphen), phrases, "command.tens");
  if (tens == 0) return std::nullopt;
  const bool is_joined = hyphen != std::string_view::npos;
  const int64_t units = is_joined          ? small(words[0].substr(hyphen + 1))
                        : words.size() > 1 ? small(words[1])
                                           : 0;
  if (units >= 1 && units <= 9) return Numeral{tens + units, is_joined ? 1U : 2U};
  return is_joined ? std::nullopt : std::optional(Numeral{tens});
}

std::optional<int64_t> ReadDigits(std::string_view word) {
  int64_t value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (word.empty() || end != word.data() + word.size()) return std::nullopt;
  if (error == std::errc()) return value;
  return word.starts_with('-') ? INT64_MIN : INT64_MAX;
}

int64_t PlaceInList(std::string_view word, const Phrasebook& phrases, std::string_view key) {
  const std::string text = FoldCase(phrases.Text(key));
  const std::vector<std::string_view> list = SplitIntoWords(text);
  const auto found = std::ranges::find(list, FoldCase(word));
  return found == list.end() ? 0 : found - list.begin() + 1;
}

}  // namespace realmkeep::command
