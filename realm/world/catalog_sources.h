#pragma once

// The sources of a catalog: bytes from which another node of a cluster, or a replay, compiles the
// same catalog, whatever its own disk holds. Any thread may call these.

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

// LogicOf, with what a recording may hold of `sources`: all but the keys and addresses of links.
Logic RecordableLogicOf(const WorldTypes& types, const World& world, const std::string& sources);

// A catalog with the revision and all the numbers of `saved`, which was compiled from `sources`.
// `native` may have more properties, which are left out, and more fields. Refused if it lacks one.
// For such messages, `owner` says whose they are, as in "cluster".
absl::StatusOr<std::shared_ptr<const Catalog>> CompileSources(const PropertyRegistry& native,
                                                              const proto::Catalog& saved,
                                                              const std::string& sources,
                                                              std::string_view owner);

// What a reload would make of `saved`, with the files of a world directory in place of `sources`.
absl::StatusOr<std::shared_ptr<const Catalog>> CompileEdited(const std::filesystem::path& directory,
                                                             const PropertyRegistry& native,
                                                             const proto::Catalog& saved,
                                                             const std::string& sources,
                                                             std::string_view owner);

// The paths of the files in which a world directory, with its settings, departs from `sources`.
std::vector<std::string> FilesThatDiffer(const std::filesystem::path& directory,
                                         const Settings& settings, const std::string& sources);

}  // namespace realmkeep
