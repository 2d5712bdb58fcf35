#pragma once

// Turns written values into property state by Protobuf reflection, so it needs no code for any one
// property.

#include <optional>
#include <string_view>

#include "dungeon/schema/patch.h"
#include "realm/world/source/element.h"
#include "realm/world/source/report.h"

namespace realmkeep::world {

enum class Spelling {
  kToml,
  // From a command line or a Tiled text box: text given for any other type is read as TOML.
  // A number with a child stands for that where text or a list is wanted; see tiled/custom.h.
  kText,
};

// The property that people know by this name, or null.
const PropertyType* FindProperty(const PropertyTypes& types, std::string_view name);

// Reads a table of fields, `true` for none, or `false` to take the property away. Fields with
// mistakes are reported and left out.
std::optional<Patch> ReadProperty(const PropertyType& type, const source::Element& value,
                                  Spelling spelling, source::Report& report);

}  // namespace realmkeep::world
