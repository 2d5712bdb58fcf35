#pragma once

// Typed access to nodes. Each function reports what is wrong, so its caller only skips the value.

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/position.h"
#include "realm/world/source/element.h"
#include "realm/world/source/report.h"

namespace realmkeep::source {

// `expected` is a phrase such as "a list of names".
void ReportWrongType(const Element& node, std::string_view expected, Report& report);

bool Expect(const Element& node, Element::Kind kind, Report& report);

// The table's entry, if it has one and that is of this kind.
const Element* Optional(const Element& table, std::string_view key, Element::Kind kind,
                        Report& report);
const Element* Required(const Element& table, std::string_view key, Element::Kind kind,
                        Report& report);

// The tables of a [[key]].
std::vector<const Element*> Sections(const Element& root, std::string_view key, Report& report);

std::optional<int64_t> ReadInteger(const Element& node, int64_t min, int64_t max, Report& report);

// The index of the one that the text is.
std::optional<size_t> ReadChoice(const Element& node, std::span<const std::string_view> choices,
                                 Report& report);

// [x, y] or [x, y, z].
std::optional<Position> ReadPosition(const Element& node, Report& report);

// `; did you mean "x"?` if a choice is near to `word`, and else a list of the choices.
std::string Alternatives(std::string_view word, std::span<const std::string_view> choices);

// Whether the table has a key that is near to `key`, but not it.
bool HasMisspelling(const Element& table, std::string_view key);

// Reports every key of the table that is not among `known`.
void CheckKeys(const Element& table, std::initializer_list<std::string_view> known, Report& report);

}  // namespace realmkeep::source
