#pragma once

// state/trace.db: what has happened to portable objects and characters. It is no part of the saved
// realm, and may be deleted while no daemon runs. docs/saved-format.md has its tables.

#include <absl/status/statusor.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "realm/store/sqlite.h"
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

// Oldest first, with any gaps since the first. None if there is no file.
absl::StatusOr<std::vector<Entry>> Read(const std::filesystem::path& world, ObjectId id);

// For one thread at a time.
class Writer {
 public:
  static absl::StatusOr<Writer> Open(const std::filesystem::path& world);

  // One transaction. `dropped` records came before these.
  absl::Status Add(const std::vector<Feed::Item>& records, uint64_t dropped);
  absl::Status Prune(const Retention& retention, int64_t unix_ms);

 private:
  explicit Writer(std::unique_ptr<sqlite::Connection> file) : file_(std::move(file)) {}

  absl::Status Insert(ObjectId id, const Entry& entry);

  std::unique_ptr<sqlite::Connection> file_;
};

std::filesystem::path FileOf(const std::filesystem::path& world);

// Adds the name of the file to a failure, and what to do if it is damaged.
absl::Status Explain(const std::filesystem::path& world, const absl::Status& status);

}  // namespace realmkeep::trace
