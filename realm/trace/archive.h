#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <string>
#include <vector>

#include "realm/telemetry/feed.h"

namespace realmkeep::trace {

struct Retention {
  int64_t days = 0;
  int64_t entries = 0;
};

struct Entry {
  int64_t unix_ms = 0;
  // "gap" where entries were dropped.
  std::string kind;
  std::string dungeon;
  std::string json;
};

// Where traces are kept: what has happened to portable objects and characters. It is no part of the
// saved realm. Each call may wait, and a failure says where. For one thread at a time.
class Archive {
 public:
  virtual ~Archive() = default;

  // All or none. `dropped` records came before these, which are not empty.
  virtual absl::Status Add(const std::vector<Feed::Item>& records, uint64_t dropped) = 0;
  virtual absl::Status Prune(const Retention& retention, int64_t unix_ms) = 0;

  // Oldest first, with any gaps since the first.
  virtual absl::StatusOr<std::vector<Entry>> Read(ObjectId id) = 0;
};

// The entries that Archive::Add keeps, each with its object. That of a gap is the nil id.
void ForEachEntry(const std::vector<Feed::Item>& records, uint64_t dropped,
                  absl::FunctionRef<void(ObjectId, const Entry&)> visit);

}  // namespace realmkeep::trace
