#pragma once

#include <absl/status/statusor.h>

#include <string_view>

#include "dungeon/schema/patch.h"

namespace realmkeep::command {

// Reads the change of a builder's `set`, which is written as for `realmctl set`. The target is
// `Property.field` or `Property`. The value must be no longer than a line that a client may send.
absl::StatusOr<Patch> ReadAssignment(std::string_view target, std::string_view value,
                                     const PropertyTypes& types);

}  // namespace realmkeep::command
