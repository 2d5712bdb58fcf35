#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "dungeon/schema/catalog.h"
#include "realm/world/diagnostic.h"

namespace realmkeep {

// Reads one dungeon file for a running realm. Its prototypes and properties are the catalog's, so
// no other file is read, and none can be in the way. Portals may lead to `other_dungeons` as well
// as to those with files. The plan may be for a dungeon of another name, so a file that gives no
// title gives its own name as one.
//
// NotFound if there is no such file. Invalid if it has mistakes, which are then each on a line.
absl::StatusOr<DungeonPlan> ReadPlanFile(const std::filesystem::path& directory,
                                         const std::string& name, const Catalog& catalog,
                                         std::span<const std::string> other_dungeons);

// The mistakes that `text` would have as the file of the dungeon `name`.
std::vector<Diagnostic> CheckPlanText(const std::filesystem::path& directory,
                                      const std::string& name, std::string text,
                                      const Catalog& catalog);

}  // namespace realmkeep
