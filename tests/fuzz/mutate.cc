#include "tests/fuzz/mutate.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <string_view>

#include "base/random.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace realmkeep::fuzz {
namespace {

constexpr std::string_view kBetweenWords = " \t\n\"'=:,[]{}<>";

// clang-format off
constexpr std::string_view kEdgeCases[] = {
    "", "0", "-1", "0.5", "30001", "60000000", "-60000001", "2147483647", "-2147483648",
    "4294967295", "9223372036854775807", "-9223372036854775808", "1e308", "-1e18", "1e-320", "nan",
    "inf", "true", "false", "null", "[]", "{}", "\"\"", "\\u0000", "\\U0010FFFF", "\\\n",
    "&#xD800;", "é", "wall", "chest", "extends", "contents", "id", "z", "Portal.at",
    "Wander.every_ms", "7e1ef000-0000-4000-8000-000000000001",
};
// clang-format on

// The text from one of `separators` to the next, somewhere in `text`. It is seldom empty.
std::string_view AnyPiece(std::string_view text, std::string_view separators, Random& dice) {
  const size_t within = text.find_first_not_of(separators, dice.Below(text.size()));
  if (within == text.npos) return text.substr(text.size());
  const size_t begin = text.find_last_of(separators, within) + 1;
  return text.substr(begin, text.find_first_of(separators, within) - begin);
}

}  // namespace

size_t MutateText(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  Random dice(seed);
  if (size == 0 || dice.Below(4) == 0) return LLVMFuzzerMutate(data, size, max_size);

  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const bool whole_line = dice.Below(4) == 0;
  const std::string_view separators = whole_line ? "\n" : kBetweenWords;
  const std::string_view old = AnyPiece(text, separators, dice);
  std::string replacement(AnyPiece(text, separators, dice));
  if (dice.Below(2) == 0) {
    replacement = whole_line ? std::string(old) + "\n" + replacement
                             : std::string(kEdgeCases[dice.Below(std::size(kEdgeCases))]);
  }
  std::string mutant(text);
  mutant.replace(old.data() - text.data(), old.size(), replacement);
  mutant.resize(std::min(mutant.size(), max_size));
  std::ranges::copy(mutant, data);
  return mutant.size();
}

}  // namespace realmkeep::fuzz
