#pragma once

#include <absl/status/statusor.h>

#include <string_view>

#include "dungeon/schema/patch.h"

namespace realmkeep {

// Reads a change as `realmctl set` takes it, and judges it as a world file's would be.
//
//   Name.text=old sword      a text field takes the rest as it stands
//   Portal.at=[3, 4]         any other field takes a TOML value
//   Wander={every_ms=500}    so does a whole property: `{}` adds it, and `false` takes it away
absl::StatusOr<Patch> ParseAssignment(std::string_view assignment, const PropertyTypes& types);

}  // namespace realmkeep
