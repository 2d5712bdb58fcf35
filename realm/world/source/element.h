#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "realm/world/source/location.h"

namespace realmkeep::source {

// A value of a parsed file, and where it was written. TOML, JSON and XML all become these, so each
// parser stays inside one file. Parsers bound the depth, so a tree is safe to recurse over.
struct Element {
  enum class Kind : uint8_t { kNothing, kBool, kNumber, kText, kDate, kList, kTable };

  bool is(Kind other) const { return kind == other; }

  // A table's entry, or null. Takes linear time.
  const Element* Find(std::string_view name) const;
  Element* Find(std::string_view name);

  // Adds an entry to a table, or an item to a list.
  Element& Add(std::string_view name, Kind child_kind, Location at);

  void SetInteger(int64_t value);
  void SetNumber(double value);

  Kind kind = Kind::kNothing;
  bool truth = false;
  Location where;
  // The items of a list have the list's key.
  std::string key;
  Location key_where;
  std::string text;
  double number = 0;
  // The exact value of a number that is whole.
  std::optional<int64_t> integer;
  std::vector<Element> children;
};

// Spells out a dotted key: the entry `a.b.c = 1` becomes `a = { b = { c = 1 } }`.
Element ExpandDottedKey(Element entry);

}  // namespace realmkeep::source
