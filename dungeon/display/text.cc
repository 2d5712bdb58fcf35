#include "dungeon/display/text.h"

#include <ranges>

#include "base/text.h"
#include "dungeon/kit/common.h"

namespace realmkeep::display {

std::string PrintableLines(std::string_view text) {
  if (text.find('\n') == text.npos) return Printable(text);
  std::string lines;
  for (const auto line : std::views::split(text, '\n')) {
    lines += Printable({line.begin(), line.end()}) + '\n';
  }
  if (!lines.empty()) lines.pop_back();
  return lines;
}

std::string SentenceOf(std::string_view phrase) {
  return phrase.empty() ? "" : kit::Sentence(Printable(phrase));
}

}  // namespace realmkeep::display
