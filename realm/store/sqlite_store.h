#pragma once

// A realm's one SQLite file. docs/saved-format.md describes it.

#include <filesystem>
#include <memory>

#include "base/limits.h"
#include "realm/store/store.h"

namespace realmkeep {

// Rises with any change that an older release would misread.
inline constexpr uint64_t kFormatVersion = 2;

inline std::filesystem::path StateFileOf(const std::filesystem::path& world) {
  return world / "state" / "realm.db";
}

// Opens the file for writing, and creates it if there is none. One that is damaged, or newer than
// kFormatVersion, is refused and left as it is. The caller must see to it that it alone writes.
// An older one is brought up to date by the first write, in the same transaction.
absl::StatusOr<std::shared_ptr<Store>> OpenSqliteStore(const std::filesystem::path& file,
                                                       size_t piece_bytes = limits::kMaxPieceBytes);

// Reads the file, whether or not another process is writing it. NotFound if there is none.
absl::StatusOr<std::unique_ptr<StoreReader>> OpenSqliteReader(const std::filesystem::path& file);

// Fails as a reader would, and also for damage that only a later write would meet, as in the list
// of free pages. It reads the whole file.
absl::Status CheckSqliteFile(const std::filesystem::path& file);

// A failure to read or write the file, as a person should hear of it. Success passes through.
absl::Status AboutStateFile(const std::filesystem::path& file, const absl::Status& status);

}  // namespace realmkeep
