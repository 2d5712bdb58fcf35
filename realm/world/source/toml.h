#pragma once

#include <optional>

#include "realm/world/source/element.h"
#include "realm/world/source/files.h"
#include "realm/world/source/report.h"

namespace realmkeep::source {

// The file's root table, whose entries are sorted by key; or nothing, after a syntax error.
std::optional<Element> ParseToml(const File& file, Report& report);

// The value that a text node spells in TOML, such as `[3, 4]`, with that node's key and location.
std::optional<Element> ParseTomlValue(const Element& text);

// Where the character at this byte offset of a string's value was written, escapes allowed for.
// `string` is a text node that ParseToml made of `file`. Takes time linear in the file.
Location LocateInString(const File& file, const Element& string, size_t offset);

}  // namespace realmkeep::source
