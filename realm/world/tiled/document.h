#pragma once

// Tiled writes maps, tilesets and templates in two formats. Both parse to the shape of the JSON
// one, so nothing past this point knows which it reads, except that numbers may come as text.

#include <optional>

#include "realm/world/source/element.h"
#include "realm/world/source/files.h"

namespace realmkeep::tiled {

// A "data" array stays the text that spells it: it can hold millions of tile ids.
std::optional<source::Element> ParseJson(const source::File& file, source::Report& report);

std::optional<source::Element> ParseXml(const source::File& file, source::Report& report);

}  // namespace realmkeep::tiled
