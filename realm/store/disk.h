#pragma once

// What the store needs of files, beyond std::filesystem.

#include <absl/status/status.h>

#include <filesystem>

namespace realmkeep {

inline std::filesystem::path WithSuffix(std::filesystem::path file, const char* suffix) {
  return file += suffix;
}

// Makes a new, empty file that only its owner can read.
absl::Status CreatePrivate(const std::filesystem::path& file);

// Returns once a file's contents, or a folder's names, are on disk.
absl::Status Sync(const std::filesystem::path& path);

}  // namespace realmkeep
