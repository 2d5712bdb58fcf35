#include "realm/world/source/toml.h"

#include <absl/strings/ascii.h>
#include <toml++/toml.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "base/text.h"

namespace realmkeep::source {
namespace {

using Kind = Element::Kind;

// The quotes that open the string which `text` starts with.
std::string_view OpeningQuotes(std::string_view text) {
  return text.substr(0, text.starts_with("'''") || text.starts_with(R"(""")") ? 3 : 1);
}

// The size of the string that `text` starts with, quotes included.
size_t StringSize(std::string_view text) {
  const std::string_view quotes = OpeningQuotes(text);
  for (size_t i = quotes.size(); i < text.size(); ++i) {
    if (text[i] == '\\' && quotes[0] == '"') {
      ++i;
    } else if (text[i] == quotes[0] && text.substr(i).starts_with(quotes)) {
      return quotes.size() == 1 ? i + 1
                                : std::min(text.find_first_not_of(quotes[0], i), text.size());
    }
  }
  return text.size();
}

// The offset at which `text` nests past the limit, if it does. toml++ bounds brackets but not
// dotted keys, and overflows the stack on a long one, so this must run before it.
std::optional<size_t> FindExcessNesting(std::string_view text) {
  std::vector<size_t> open_depths{0};
  size_t depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"' || c == '\'') {
      i += StringSize(text.substr(i)) - 1;
    } else if (c == '#') {
      i = std::min(text.find('\n', i), text.size()) - 1;
    } else if (c == '.') {
      ++depth;
    } else if (c == '[' || c == '{') {
      open_depths.push_back(++depth);
    } else if (c == ']' || c == '}') {
      if (open_depths.size() > 1) open_depths.pop_back();
    } else if (c == ',' || c == '\n') {
      depth = open_depths.back();
    }
    if (depth > limits::kMaxDocumentNesting) return i;
  }
  return std::nullopt;
}

Location Locate(const toml::source_region& region, Location otherwise) {
  if (!region.begin) return otherwise;
  return {otherwise.path, static_cast<int>(region.begin.line),
          static_cast<int>(region.begin.column)};
}

void Convert(toml::node& from, Element& to) {
  to.where = Locate(from.source(), to.where);
  if (toml::table* table = from.as_table()) {
    to.kind = Kind::kTable;
    to.children.reserve(table->size());
    for (auto&& [key, value] : *table) {
      Convert(value, to.Add(key.str(), Kind::kNothing, Locate(key.source(), to.where)));
    }
  } else if (toml::array* array = from.as_array()) {
    to.kind = Kind::kList;
    to.children.reserve(array->size());
    for (toml::node& item : *array) Convert(item, to.Add(to.key, Kind::kNothing, to.key_where));
  } else if (auto* text = from.as_string()) {
    to.kind = Kind::kText;
    to.text = std::move(text->get());
  } else if (const auto* integer = from.as_integer()) {
    to.SetInteger(integer->get());
  } else if (const auto* number = from.as_floating_point()) {
    to.SetNumber(number->get());
  } else if (const auto* truth = from.as_boolean()) {
    to.kind = Kind::kBool;
    to.truth = truth->get();
  } else {
    to.kind = Kind::kDate;
  }
}

void Relocate(Element& node, Location where) {
  node.where = node.key_where = where;
  for (Element& child : node.children) Relocate(child, where);
}

size_t OffsetOf(Location where, std::string_view text) {
  size_t offset = 0;
  for (int line = 1; line < where.line; ++line) offset = text.find('\n', offset) + 1;
  for (int column = 1; column < where.column; ++column) {
    offset += Utf8CharacterSize(text.substr(offset));
  }
  return offset;
}

// The size of the backslashes and white space that join lines at the start of `text`.
size_t ContinuationSize(std::string_view text) {
  size_t size = 0;
  while (size + 1 < text.size() && text[size] == '\\' && absl::ascii_isspace(text[size + 1])) {
    size = std::min(text.find_first_not_of(" \t\n", size + 1), text.size());
  }
  return size;
}

}  // namespace

std::optional<Element> ParseToml(const File& file, Report& report) {
  if (const std::optional<size_t> offset = FindExcessNesting(file.text)) {
    report.Error(Locator(file.text, file.start).At(*offset),
                 "this nests past the limit of {} levels", limits::kMaxDocumentNesting);
    return std::nullopt;
  }
  try {
    toml::table table = toml::parse(file.text);
    Element root{.where = file.start, .key_where = file.start};
    Convert(table, root);
    return root;
  } catch (const toml::parse_error& error) {
    std::string description(error.description());
    if (!description.empty()) description[0] = absl::ascii_tolower(description[0]);
    report.Error(Locate(error.source(), file.start), "{}", description);
    return std::nullopt;
  }
}

std::optional<Element> ParseTomlValue(const Element& text) {
  Report ignored;
  std::optional<Element> root =
      ParseToml({.text = "value = " + text.text, .start = text.where}, ignored);
  if (!root || root->children.size() != 1) return std::nullopt;
  Element value = std::move(root->children.front());
  Relocate(value, text.where);
  value.key = text.key;
  if (value.is(Kind::kList)) {
    for (Element& item : value.children) item.key = text.key;
  }
  return value;
}

Location LocateInString(const File& file, const Element& string, size_t offset) {
  const std::string_view spelling =
      std::string_view(file.text).substr(OffsetOf(string.where, file.text));
  const bool escapes = spelling.starts_with('"');
  std::string_view rest = spelling;
  const auto skip = [&](size_t size) { rest.remove_prefix(std::min(size, rest.size())); };
  skip(OpeningQuotes(spelling).size());
  if (rest.starts_with('\n')) skip(1);
  for (size_t passed = 0;;) {
    if (escapes) skip(ContinuationSize(rest));
    if (passed >= offset) break;
    const size_t size = Utf8CharacterSize(std::string_view(string.text).substr(passed));
    passed += size;
    if (escapes && rest.starts_with('\\')) {
      skip(rest.starts_with("\\U") ? 10 : rest.starts_with("\\u") ? 6 : 2);
    } else {
      skip(size);
    }
  }
  return string.where.After(spelling.substr(0, spelling.size() - rest.size()));
}

}  // namespace realmkeep::source
