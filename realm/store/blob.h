#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "base/ids.h"

namespace realmkeep {

// Saved state is a set of streams: one of Commits for each dungeon and for the registrar's post,
// and this one of RealmCommits.
inline constexpr DungeonId kRealmStream = DungeonId::kNone;

// A run of one stream's commits as it is stored: checksummed, and compressed if that pays.
struct Blob {
  static Blob Pack(DungeonId stream, std::string_view commits);

  // Checks the blob and appends its commits.
  absl::Status Unpack(std::string& commits) const;

  DungeonId stream;
  // Of the commits.
  uint64_t size = 0;
  uint64_t checksum = 0;
  // A zstd frame, unless it is exactly `size` bytes long.
  std::string data;
};

}  // namespace realmkeep
