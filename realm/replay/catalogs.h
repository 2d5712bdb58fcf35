#pragma once

// The catalogs that a replay needs: one for each edition of its recording.

#include <absl/status/statusor.h>

#include <filesystem>
#include <memory>
#include <vector>

#include "dungeon/schema/catalog.h"
#include "proto/recording.pb.h"

namespace realmkeep::replay {

using Catalogs = std::vector<std::shared_ptr<const Catalog>>;

// From the files in the recording.
absl::StatusOr<Catalogs> RecordedCatalogs(const proto::Recording& recording,
                                          const PropertyRegistry& native);

// From the files in a world directory, which stand in for every edition.
absl::StatusOr<Catalogs> EditedCatalogs(const proto::Recording& recording,
                                        const PropertyRegistry& native,
                                        const std::filesystem::path& world);

}  // namespace realmkeep::replay
