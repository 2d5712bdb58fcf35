#include "realm/world/source/expect.h"

#include <algorithm>
#include <array>
#include <limits>

#include "base/status.h"
#include "base/text.h"

namespace realmkeep::source {
namespace {

using Kind = Element::Kind;

std::string_view NameOf(Kind kind) {
  switch (kind) {
    case Kind::kBool:
      return "true or false";
    case Kind::kNumber:
      return "a number";
    case Kind::kText:
      return "text in quotes";
    case Kind::kDate:
      return "a date or time";
    case Kind::kList:
      return "a list";
    case Kind::kTable:
      return "a table";
    case Kind::kNothing:
      break;
  }
  return "null";
}

std::string Describe(const Element& node) {
  if (node.is(Kind::kText)) return "the text " + Quoted(node.text);
  if (node.is(Kind::kNumber)) return fmt::format("the number {}", node.number);
  if (node.is(Kind::kBool)) return node.truth ? "true" : "false";
  return std::string(NameOf(node.kind));
}

}  // namespace

void ReportWrongType(const Element& node, std::string_view expected, Report& report) {
  report.Error(node.where, "expected {} for {}, not {}", expected, Quoted(node.key),
               Describe(node));
}

bool Expect(const Element& node, Kind kind, Report& report) {
  if (!node.is(kind)) ReportWrongType(node, NameOf(kind), report);
  return node.is(kind);
}

const Element* Optional(const Element& table, std::string_view key, Kind kind, Report& report) {
  const Element* entry = table.Find(key);
  return entry != nullptr && Expect(*entry, kind, report) ? entry : nullptr;
}

const Element* Required(const Element& table, std::string_view key, Kind kind, Report& report) {
  if (table.Find(key) != nullptr) return Optional(table, key, kind, report);
  // A misspelling of the key is one mistake, and has been reported as an unknown key.
  if (report.errors() == 0 || !HasMisspelling(table, key)) {
    report.Error(table.where, "this {} lacks the key \"{}\"", Quoted(table.key), key);
  }
  return nullptr;
}

std::optional<int64_t> ReadInteger(const Element& node, int64_t min, int64_t max, Report& report) {
  if (!node.integer) {
    ReportWrongType(node, "a whole number", report);
  } else if (*node.integer < min || *node.integer > max) {
    report.Error(node.where, "{} must be within the limits of {} and {}, not {}", Quoted(node.key),
                 min, max, *node.integer);
  } else {
    return node.integer;
  }
  return std::nullopt;
}

std::vector<const Element*> Sections(const Element& root, std::string_view key, Report& report) {
  const Element* list = root.Find(key);
  if (list == nullptr) return {};
  if (!list->is(Element::Kind::kList)) {
    ReportWrongType(*list, fmt::format("[[{}]], in double brackets,", key), report);
    return {};
  }
  std::vector<const Element*> tables;
  for (const Element& item : list->children) {
    if (Expect(item, Element::Kind::kTable, report)) tables.push_back(&item);
  }
  return tables;
}

std::optional<size_t> ReadChoice(const Element& node, std::span<const std::string_view> choices,
                                 Report& report) {
  if (!Expect(node, Element::Kind::kText, report)) return std::nullopt;
  const auto found = std::ranges::find(choices, node.text);
  if (found != choices.end()) return found - choices.begin();
  report.Error(node.where, "unknown value {} for {}{}", Quoted(node.text), Quoted(node.key),
               Alternatives(node.text, choices));
  return std::nullopt;
}

std::optional<Position> ReadPosition(const Element& node, Report& report) {
  std::array<int64_t, 3> xyz{};
  if (!node.is(Kind::kList) || node.children.size() < 2 || node.children.size() > xyz.size()) {
    report.Error(node.where, "{} must be [x, y] or [x, y, z]", Quoted(node.key));
    return std::nullopt;
  }
  for (size_t i = 0; i < node.children.size(); ++i) {
    using Range = std::numeric_limits<int64_t>;
    const auto coordinate = ReadInteger(node.children[i], Range::min(), Range::max(), report);
    if (!coordinate) return std::nullopt;
    xyz[i] = *coordinate;
  }
  const absl::StatusOr<Position> position = Position::Checked(xyz[0], xyz[1], xyz[2]);
  if (position.ok()) return *position;
  report.Error(node.where, "{}", MessageOf(position.status()));
  return std::nullopt;
}

std::string Alternatives(std::string_view word, std::span<const std::string_view> choices) {
  std::string text = DidYouMean(word, choices);
  if (!text.empty()) return text;
  for (const std::string_view choice : choices) {
    text += text.empty() ? "; choose from " : ", ";
    text += choice;
  }
  return text;
}

bool HasMisspelling(const Element& table, std::string_view key) {
  return std::ranges::any_of(table.children, [&](const Element& entry) {
    return entry.key != key && !DidYouMean(entry.key, {&key, 1}).empty();
  });
}

void CheckKeys(const Element& table, std::initializer_list<std::string_view> known,
               Report& report) {
  for (const Element& entry : table.children) {
    if (std::ranges::find(known, entry.key) != known.end()) continue;
    report.Error(entry.key_where, "unknown key {}{}", Quoted(entry.key),
                 Alternatives(entry.key, known));
  }
}

}  // namespace realmkeep::source
