#pragma once

// The sources of a catalog: bytes from which another node of a cluster compiles the same catalog,
// whatever its own disk holds. Any thread may call these.

#include <absl/status/statusor.h>

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "dungeon/schema/catalog.h"
#include "realm/world/world.h"

namespace realmkeep {

// Of the catalog that `types` and `world` make. `other_dungeons` is as it was for ReadWorld.
std::string PackSources(const WorldTypes& types, const World& world,
                        std::span<const std::string> other_dungeons);

// A catalog with the revision and all the numbers of `saved`, which was compiled from `sources`.
// `native` may have more properties, which are left out, and more fields. Refused if it lacks one.
absl::StatusOr<std::shared_ptr<const Catalog>> CompileSources(const PropertyRegistry& native,
                                                              const proto::Catalog& saved,
                                                              const std::string& sources);

// The paths of the files in which a world directory, with its settings, departs from `sources`.
std::vector<std::string> FilesThatDiffer(const std::filesystem::path& directory,
                                         const Settings& settings, const std::string& sources);

}  // namespace realmkeep
