#pragma once

#include <absl/status/statusor.h>

#include <string>

#include "dungeon/schema/catalog.h"
#include "dungeon/schema/environment.h"

namespace realmkeep {

// That of the plan, with the ground ahead in the terms of the catalog.
Environment EnvironmentOf(const Catalog& catalog, const DungeonPlan& plan);

// To and from a serialized proto::Environment.
std::string EncodeEnvironment(const Environment& environment);
absl::StatusOr<Environment> DecodeEnvironment(const std::string& bytes);

}  // namespace realmkeep
