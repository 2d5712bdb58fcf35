#include "realm/world/text_map.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <optional>

#include "base/limits.h"
#include "base/text.h"
#include "realm/world/source/expect.h"
#include "realm/world/source/toml.h"

namespace realmkeep::world {
namespace {

using source::Element;
using source::Quoted;
using Kind = Element::Kind;

constexpr std::string_view kBlanks = " \t";

size_t CountCharacters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string_view WithoutTrailingBlanks(std::string_view line) {
  return line.substr(0, line.find_last_not_of(kBlanks) + 1);
}

// The rest of the line that opens a multi-line string, if that is all blank.
std::string_view BlanksAfterQuotes(const source::File& file, const Element& map) {
  const size_t size = map.text.find_first_not_of(kBlanks);
  if (size == 0 || size == std::string::npos || map.text[size] != '\n') return {};
  const bool on_opening_line = LocateInString(file, map, size + 1).line == map.where.line + 1;
  return std::string_view(map.text).substr(0, on_opening_line ? size : 0);
}

// Blanks between the quotes and the nearest line break make no row. `padding` is those after the
// opening quotes: an editor that left them there left them on the rows too.
std::vector<std::string_view> SplitRows(std::string_view map, std::string_view padding) {
  if (!padding.empty()) map.remove_prefix(padding.size() + 1);
  std::vector<std::string_view> rows;
  for (size_t start = 0; start <= map.size();) {
    const size_t end = std::min(map.find('\n', start), map.size());
    rows.push_back(map.substr(start, end - start));
    if (rows.back().ends_with(padding)) rows.back().remove_suffix(padding.size());
    start = end + 1;
  }
  if (rows.size() > 1 && WithoutTrailingBlanks(rows.back()).empty()) rows.pop_back();
  return rows;
}

// Trailing spaces are cells only as far as every row that is not empty reaches. So a rectangle
// padded with spaces is as wide as drawn, and a stray space widens nothing.
size_t WidthOf(const std::vector<std::string_view>& rows) {
  size_t drawn = 0;
  std::optional<size_t> padded;
  for (const std::string_view row : rows) {
    const std::string_view symbols = WithoutTrailingBlanks(row);
    const std::string_view spaced = row.substr(0, row.find('\t', symbols.size()));
    drawn = std::max(drawn, CountCharacters(symbols));
    if (!spaced.empty()) padded = std::min(padded.value_or(SIZE_MAX), CountCharacters(spaced));
  }
  return std::max(drawn, padded.value_or(0));
}

// With its code point, unless it is plain ASCII: many characters look alike, or like nothing.
std::string DescribeSymbol(std::string_view symbol) {
  if (symbol == "\t") return "(a tab)";
  if (symbol.size() == 1) return Quoted(symbol);
  uint32_t code = symbol[0] & (0x7F >> symbol.size());
  for (const char byte : symbol.substr(1)) code = code << 6 | (byte & 0x3F);
  return fmt::format("{} (U+{:04X})", Quoted(symbol), code);
}

}  // namespace

void TextMap::ReadLegend(const Element& legend) {
  ObjectReader reader(drafter_.vocabulary(), report_);
  for (const Element& entry : legend.children) {
    std::vector<uint32_t> specs;
    for (const Element& object : entry.is(Kind::kList) ? entry.children : std::span(&entry, 1)) {
      specs.push_back(drafter_.Define(reader.ReadObject(object), Drafter::OriginOf(object)));
    }
    if (entry.key == " ") {
      report_.Error(entry.key_where, "a space is always an empty cell; choose another symbol");
    } else if (const size_t size = CountCharacters(entry.key); size != 1) {
      report_.Error(entry.key_where, "a symbol is one Unicode character, but {} is {}",
                    Quoted(entry.key), size);
      // Its characters are not reported again where the map uses them.
      std::string_view rest = entry.key;
      while (const size_t bytes = Utf8CharacterSize(rest)) {
        legend_.try_emplace(rest.substr(0, bytes));
        rest.remove_prefix(bytes);
      }
    } else {
      legend_[entry.key] = std::move(specs);
    }
  }
}

void TextMap::ReadLayer(const Element& layer) {
  CheckKeys(layer, {"z", "origin", "map"}, report_);
  Position at;
  if (const Element* origin = layer.Find("origin")) {
    at = ReadPosition(*origin, report_).value_or(at);
  }
  if (const Element* z = layer.Find("z")) {
    at.z = static_cast<int32_t>(
        ReadInteger(*z, -limits::kMaxLevel, limits::kMaxLevel, report_).value_or(0));
  }
  const Element* map = Required(layer, "map", Kind::kText, report_);
  if (map == nullptr) return;

  const std::vector<std::string_view> rows = SplitRows(map->text, BlanksAfterQuotes(file_, *map));
  const size_t width = WidthOf(rows);
  if (std::max(width, rows.size()) > limits::kMaxCoordinate) {
    report_.Error(map->where, "a map of {} by {} cells is past the limit of {} either way", width,
                  rows.size(), limits::kMaxCoordinate);
    return;
  }
  if (width == 0) return;
  const Position last =
      at + Position{static_cast<int32_t>(width - 1), static_cast<int32_t>(rows.size() - 1)};
  if (!last.WithinLimits()) {
    report_.Error(map->where, "this map reaches {},{}, which is past the limit of {} either way",
                  last.x, last.y, limits::kMaxCoordinate);
    return;
  }
  drafter_.Cover({at.x, at.y, last.x, last.y});
  for (const std::string_view row : rows) {
    if (!DrawRow(*map, WithoutTrailingBlanks(row), at)) return;
    ++at.y;
  }
}

bool TextMap::DrawRow(const Element& map, std::string_view row, Position at) {
  for (; const size_t size = Utf8CharacterSize(row); row.remove_prefix(size), ++at.x) {
    const std::string_view symbol = row.substr(0, size);
    if (symbol == " ") continue;
    const auto [entry, is_new] = legend_.try_emplace(symbol);
    if (is_new && !report_.full()) {
      report_.Error(LocateInString(file_, map, row.data() - map.text.data()),
                    "unknown symbol {}; add it to the [legend]{}", DescribeSymbol(symbol),
                    SuggestOtherCase(symbol));
    }
    for (const uint32_t spec : entry->second) {
      if (!drafter_.Place(spec, at)) return false;
    }
  }
  return true;
}

std::string TextMap::SuggestOtherCase(std::string_view symbol) const {
  const char letter = symbol[0];
  const char other =
      absl::ascii_isupper(letter) ? absl::ascii_tolower(letter) : absl::ascii_toupper(letter);
  const auto found = legend_.find(std::string_view(&other, 1));
  if (other == letter || found == legend_.end() || found->second.empty()) return "";
  return fmt::format(", or did you mean \"{}\"?", other);
}

}  // namespace realmkeep::world
