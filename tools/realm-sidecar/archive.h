#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "realm/store/sqlite.h"

namespace realmkeep::sidecar {

struct Retention {
  uint64_t days = 30;
  uint64_t events = 100'000;
};

// All that the sidecar remembers, in one SQLite file. What it is given is JSON that has been
// checked. Writes gather in a transaction until Commit, and one that fails undoes them all. It is
// for one thread.
class Archive {
 public:
  struct Row {
    uint64_t number = 0;
    std::string json;
  };

  // Newest first, or with `after` oldest first.
  struct EventQuery {
    std::optional<uint64_t> before;
    std::optional<uint64_t> after;
    // In any case of letters; empty for any kind.
    std::string kind;
    uint64_t limit = 0;
  };

  // Which event of which run of the realm came last; zeros once that run has ended with all told.
  struct Mark {
    uint64_t started_ms = 0;
    uint64_t number = 0;
  };

  static absl::StatusOr<std::unique_ptr<Archive>> Open(const std::filesystem::path& file,
                                                       Retention retention);

  absl::Status AddEvent(std::string_view kind, std::string_view json);
  // No failure undoes this, as the realm does not send a snapshot twice: it waits for a Commit that
  // succeeds, and can be read meanwhile.
  void PutSnapshot(const std::string& board, std::string_view json);
  absl::Status KeepOnlyBoards(const std::vector<std::string>& boards);
  absl::Status AddLoad(std::string_view json);
  // Also drops what is past its retention.
  absl::Status Commit();

  absl::StatusOr<std::vector<Row>> Events(const EventQuery& query);
  absl::StatusOr<std::vector<Row>> Loads(uint64_t after, uint64_t limit);
  // Sorted.
  absl::StatusOr<std::vector<std::string>> Boards();
  // NotFound if there is none.
  absl::StatusOr<std::string> Snapshot(const std::string& board);

  // It is saved with each commit.
  Mark mark;
  // Hears of damage that any call meets, which no later call will mend.
  std::function<void(const absl::Status&)> on_damage = [](const absl::Status&) {};

 private:
  Archive(std::unique_ptr<sqlite::Connection> file, Retention retention)
      : file_(std::move(file)), retention_(retention) {}

  absl::Status ReadMark();
  absl::Status Write(const char* sql, std::initializer_list<sqlite::Connection::Value> values);
  absl::StatusOr<std::vector<Row>> Read(const char* sql,
                                        std::initializer_list<sqlite::Connection::Value> values);
  absl::Status Prune();
  void Undo();

  const std::unique_ptr<sqlite::Connection> file_;
  const Retention retention_;
  std::map<std::string, std::string> unsaved_snapshots_;
  bool is_writing_ = false;
};

uint64_t UnixMs();

}  // namespace realmkeep::sidecar
