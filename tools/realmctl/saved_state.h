#pragma once

// How verbs get at a world's saved state, with or without a daemon.

#include <absl/status/statusor.h>

#include <filesystem>
#include <string_view>

#include "realm/store/saved_realm.h"

namespace realmkeep::ctl {

// The world's state file, which need not be sound.
absl::StatusOr<std::filesystem::path> FindState(const std::filesystem::path& world);

absl::StatusOr<SavedRealm> OpenSaved(const std::filesystem::path& file);

// A daemon that cannot save is all the more reason for a copy, so that is only warned of. `copy`
// says what is being made, as in "backup".
void SaveIfRunning(const std::filesystem::path& world, std::string_view copy);

}  // namespace realmkeep::ctl
