#pragma once

#include <absl/status/status.h>

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/limits.h"
#include "proto/commit.pb.h"
#include "realm/store/store.h"
#include "task/executor.h"

namespace realmkeep {

template <class T>
class OwningQueue;

// The one order of all commits. Any thread may append, without waiting; a writer on a strand of
// its own makes them durable in batches. Every prefix of this order is a whole world.
class Journal {
 public:
  // Atomic: all of it survives a crash, or none.
  struct Entry {
    // A serialized Commit of that dungeon, or empty.
    DungeonId dungeon = DungeonId::kNone;
    std::string commit;
    // A serialized RealmCommit, or empty.
    std::string realm_commit;
    // The stream, of the dungeon if there is one and else of the realm, begins with this entry.
    bool first = false;
    // The dungeon's stream ends with this entry, which deletes it.
    bool last = false;
    // Each takes the place of the one with its key, or without a value erases that.
    std::vector<proto::Record> records;
    // Called on the writer's thread once this entry and all before it are durable.
    std::vector<std::function<void()>> on_durable;

    // Only in a cluster.
    std::vector<DirectoryRow> rows;
    std::vector<std::pair<DungeonId, Owner>> owners;
  };

  struct Room {
    size_t queued_bytes = limits::kMaxJournalQueueBytes;
    // A batch ends with the entry that reaches this.
    size_t batch_bytes = limits::kMaxJournalQueueBytes;
    size_t min_compaction_bytes = limits::kMinCompactionBytes;
    // How far the journal may grow while a compaction runs.
    size_t backlog_bytes = limits::kMaxCompactionBacklogBytes;
  };

  struct Options {
    std::shared_ptr<Store> store;
    std::shared_ptr<Clock> clock;
    // When the realm's clock read zero.
    Time realm_zero;
    Duration save_interval;
    // For compaction.
    int threads = 1;
    Room room;
    // Other nodes write to the store too, and the realm's stream may be theirs.
    bool is_shared = false;
  };

  // The executor must halt before the journal is destroyed.
  Journal(Options options, Executor& executor);
  ~Journal();

  absl::Status Start();

  // False while the queue, or the backlog of compaction, is at its bound. Those who can wait to
  // commit must then do so; this keeps both within one commit for each dungeon of that bound.
  bool has_room() const;

  // Gives the entry its place.
  void Append(Entry entry);
  void WhenDurable(std::function<void()> callback);

  // Compacts all that is durable by now, however little, and says on the writer's thread how that
  // went. Not for dungeon threads.
  void Compact(std::function<void(absl::Status)> done);

  // Counts the dungeons that have timers. While there are any, the realm's clock is journalled
  // once in every save interval.
  void KeepClock(int change);

  // Why storage is in trouble, if it is. Not for dungeon threads.
  absl::Status Health() const;
  // The same, but only if the last write failed. It is unavailable unless that is for good.
  absl::Status Failure() const;

  // How long the oldest entry that is not durable has waited, or a little more.
  Duration lag() const;
  size_t queued_bytes() const { return queued_bytes_; }
  uint64_t compactions() const { return compactions_; }

 private:
  class Writer;

  void SetFailure(const absl::Status& failure);

  const Options options_;
  const std::shared_ptr<Strand> writer_;
  const std::shared_ptr<Strand> compactor_;
  const std::unique_ptr<OwningQueue<Entry>> queue_;
  // Until they are durable.
  std::atomic<size_t> queued_bytes_ = 0;
  // No entry that is still queued is older.
  std::atomic<Time> behind_since_ = kNever;
  // Whether the writer has been told that there are entries, and that they should not linger.
  std::atomic<bool> pending_ = false;
  std::atomic<bool> urgent_ = false;
  std::atomic<int> clock_keepers_ = 0;
  std::atomic<bool> compaction_behind_ = false;
  std::atomic<uint64_t> compactions_ = 0;

  // When the write that is under way began, or kNever.
  std::atomic<Time> writing_since_ = kNever;
  // How long the last batch took to write.
  std::atomic<Duration> last_write_took_{};
  mutable std::mutex mutex_;
  absl::Status failure_;
  std::vector<std::function<void(absl::Status)>> compaction_requests_;
};

}  // namespace realmkeep
