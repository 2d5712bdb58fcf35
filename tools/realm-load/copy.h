#pragma once

#include <absl/status/status.h>

#include <filesystem>

namespace realmkeep::load {

// Copies a world without its saved state, which a daemon may be writing.
absl::Status CopyAuthored(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace realmkeep::load
