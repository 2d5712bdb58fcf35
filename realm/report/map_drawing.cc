#include "realm/report/map_drawing.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>
#include <span>
#include <string_view>
#include <utility>

#include "base/check.h"
#include "base/text.h"
#include "realm/report/toml_text.h"

namespace realmkeep {
namespace {

// For stacks whose own glyph is taken. Each is one column wide, and none is a quote.
constexpr std::string_view kSpareSymbols =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!#$%&()*+,-./:;<=>?@[]^_{|}~"
    "àáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞ"
    "αβγδεζηθλμξπστφψωΓΔΘΛΞΠΣΦΨΩбджзийлфцчшщъыьэюяБДЖЗИЙЛЦЧШЩЪЫЭЮЯ";
constexpr size_t kMostStacks = 200;

// A level that would be mostly blank is drawn in pieces, each within a square of 2^6 cells a side.
constexpr int kPieceBits = 6;
constexpr int64_t kMostBlanksPerSymbol = 32;

struct Mark {
  Position at;
  std::string_view symbol;
};

void Widen(std::optional<Bounds>& area, Position at) {
  const Bounds old = area.value_or(Bounds{at.x, at.y, at.x, at.y});
  area = {std::min(old.west, at.x), std::min(old.north, at.y), std::max(old.east, at.x),
          std::max(old.south, at.y)};
}

Bounds AreaOf(std::span<const Mark> marks) {
  std::optional<Bounds> area;
  for (const Mark& mark : marks) Widen(area, mark.at);
  return area.value_or(Bounds());
}

std::string DrawLayer(std::vector<Mark> marks) {
  const Bounds area = AreaOf(marks);
  std::string text = "\n[[layer]]\n";
  if (marks[0].at.z != 0) text += fmt::format("z = {}\n", marks[0].at.z);
  if (area.west != 0 || area.north != 0) {
    text += fmt::format("origin = [{}, {}]\n", area.west, area.north);
  }
  text += "map = '''\n";
  std::ranges::sort(marks, {}, [](const Mark& mark) { return std::pair(mark.at.y, mark.at.x); });
  Position pen{area.west, area.north};
  for (const auto& [at, symbol] : marks) {
    text.append(at.y - pen.y, '\n').append(at.x - (at.y == pen.y ? pen.x : area.west), ' ');
    text += symbol;
    pen = {at.x + 1, at.y};
  }
  return text + "\n'''\n";
}

std::string DrawLevel(std::vector<Mark> marks) {
  const Bounds area = AreaOf(marks);
  const int64_t cells = (int64_t{area.east} - area.west + 1) * (area.south - area.north + 1);
  if (cells <= (1 << 2 * kPieceBits) + kMostBlanksPerSymbol * std::ssize(marks)) {
    return DrawLayer(std::move(marks));
  }
  std::map<std::pair<int32_t, int32_t>, std::vector<Mark>> pieces;
  for (const Mark& mark : marks) {
    pieces[{mark.at.y >> kPieceBits, mark.at.x >> kPieceBits}].push_back(mark);
  }
  std::string text;
  for (auto& [corner, piece] : pieces) text += DrawLayer(std::move(piece));
  return text;
}

bool CanBeSymbol(const std::string& glyph) {
  return !glyph.empty() && Utf8CharacterSize(glyph) == glyph.size() && Printable(glyph) == glyph &&
         glyph != " " && glyph != "'";
}

}  // namespace

bool MapDrawing::Draw(Position at, const std::vector<std::string>& objects,
                      const std::string& glyph) {
  const std::string value = objects.size() == 1 ? objects[0] : toml_text::List(objects);
  if (stacks_.size() == kMostStacks && !stacks_.contains(value)) return false;
  stacks_.try_emplace(value, Stack{glyph}).first->second.cells.push_back(at);
  return true;
}

std::optional<Bounds> MapDrawing::Extent() const {
  std::optional<Bounds> area;
  for (const auto& [value, stack] : stacks_) {
    for (const Position at : stack.cells) Widen(area, at);
  }
  return area;
}

std::string MapDrawing::ToToml() const {
  struct Entry {
    const std::string* value;
    const Stack* stack;
    std::string_view symbol;
  };
  std::vector<Entry> legend;
  for (const auto& [value, stack] : stacks_) legend.push_back({&value, &stack});
  // The commonest have the first claim to a glyph.
  std::ranges::sort(legend, {}, [](const Entry& entry) {
    return std::pair(-std::ssize(entry.stack->cells), std::string_view(*entry.value));
  });
  std::set<std::string_view> taken;
  for (auto& [value, stack, symbol] : legend) {
    if (CanBeSymbol(stack->glyph) && taken.insert(stack->glyph).second) symbol = stack->glyph;
  }

  std::string text = legend.empty() ? "" : "\n[legend]\n";
  std::map<int32_t, std::vector<Mark>> levels;
  std::string_view spare = kSpareSymbols;
  for (auto& [value, stack, symbol] : legend) {
    while (symbol.empty()) {
      RK_CHECK(!spare.empty());
      const std::string_view next = spare.substr(0, Utf8CharacterSize(spare));
      spare.remove_prefix(next.size());
      if (taken.insert(next).second) symbol = next;
    }
    text += fmt::format("{} = {}\n", toml_text::String(symbol), *value);
    for (const Position at : stack->cells) levels[at.z].push_back({at, symbol});
  }
  for (auto& [z, marks] : levels) text += DrawLevel(std::move(marks));
  return text;
}

}  // namespace realmkeep
