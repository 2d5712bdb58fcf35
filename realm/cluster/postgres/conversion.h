#pragma once

// How a saved realm differs between one machine's file and a cluster's database.

#include <absl/status/statusor.h>

#include <filesystem>
#include <span>

#include "realm/store/saved_realm.h"
#include "realm/store/store.h"

namespace realmkeep::postgres {

// All that a cluster's database must hold to go on from `saved`, which may be of any format.
absl::StatusOr<Store::Batch> ContentsFor(const SavedRealm& saved);

// Makes a new state file. It copies damage as it is, but for a stream that lacks blobs: that fails,
// unless `salvages`, and then it is left out.
absl::Status WriteStateFile(const StoreReader& cut, const std::filesystem::path& file,
                            bool salvages);

// Damaged unless `rows`, which are sorted, say where all is that has left its birthplace, and no
// more.
absl::Status CheckDirectory(const SavedRealm& saved, std::span<const DirectoryRow> rows);

}  // namespace realmkeep::postgres
