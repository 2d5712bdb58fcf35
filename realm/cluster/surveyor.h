#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "realm/cluster/life.h"
#include "realm/cluster/loop.h"
#include "realm/control/realm_state.h"

namespace realmkeep::cluster {

// What one visit to the database has brought.
struct Findings {
  // Its blobs have been read into the fields below.
  Database::Changes changes;
  // The latest record of each dungeon that has changed, or if `changes.is_whole`, of all.
  std::map<DungeonId, proto::DungeonRecord> dungeons;
  std::vector<proto::Record> records;
  // Null unless there has been a reload on another node.
  std::shared_ptr<const Catalog> catalog;
  uint64_t edition = 0;
  // They were read first, so they name no dungeon that the rest does not.
  std::vector<DirectoryRow> rows;
  uint64_t mark = 0;
};

// Follows the realm in the database, and reads the rows that the directory's cache wants. It has a
// thread of its own, which may wait. It reads when Life has heard of a version that it has not
// seen.
class Surveyor {
 public:
  using Sink = std::function<void(std::shared_ptr<Findings>)>;

  Surveyor(Life& life, const RealmState& realm, Sink sink)
      : life_(life), realm_(realm), sink_(std::move(sink)), loop_(life.surveyor, *life.clock) {}

  absl::Status Start();

  // The rest is for any thread.

  // Reads in any case, and calls `done` after the sink, or after a failure.
  void Survey(std::function<void()> done);

  // Tries `write` for as long as it is unavailable, and then reads.
  void Write(std::function<absl::Status()> write, Done done = nullptr);

 private:
  Time Work();
  absl::Status Read();
  absl::Status Decode(Findings& findings);
  bool ShouldTakeRegistrar() const;

  Life& life_;
  const RealmState& realm_;
  const Sink sink_;
  Loop loop_;

  uint64_t version_ = 0;
  uint64_t edition_ = 0;
  std::vector<proto::NodeRecord> nodes_;
  Owner registrar_;

  bool is_due_ = true;
  Time retry_at_;
  std::deque<std::pair<std::function<absl::Status()>, Done>> writes_;
  std::vector<std::function<void()>> waiting_;
};

}  // namespace realmkeep::cluster
