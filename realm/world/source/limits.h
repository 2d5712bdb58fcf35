#pragma once

// Bounds on authored files, beside those in base/limits.h.

#include <cstddef>

namespace realmkeep::limits {

inline constexpr size_t kMaxFolderEntries = 1'000'000;  // In all of dungeons/ or prototypes/.
inline constexpr size_t kMaxDocumentNesting = 512;
inline constexpr size_t kMaxInheritedContents = 1'000'000;  // Entries, over all prototypes.
inline constexpr size_t kMaxTiledCells = 256'000'000;       // Over all layers and shapes of a map.
inline constexpr size_t kMaxListedErrors = 1000;            // For a dungeon, or all prototypes.
inline constexpr size_t kMaxListedRepeats = 10;             // Of one message in one file.
inline constexpr int kMaxWorkers = 1024;

}  // namespace realmkeep::limits
