#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "base/ids.h"
#include "realm/store/store.h"
#include "task/executor.h"

namespace realmkeep {

// One node's entries of a cluster's directory, whose rows are in the database. Any thread may use
// it. Its locks are many and brief, and none is held while the database is asked.
//
// An entry that names a dungeon may be out of date, which only costs a miss. But none is ever
// missing for an object that was born on this node and exists somewhere else, so a birthplace can
// say that an object is gone.
class DirectoryCache {
 public:
  // The rows of `objects`, as the database had them at some time after `mark`.
  struct Reading {
    uint64_t mark = 0;
    std::vector<ObjectId> objects;
  };

  // `reader` is woken when an entry is wanted. A round of Sweep takes `shards` calls.
  DirectoryCache(std::shared_ptr<Strand> reader, size_t shards)
      : reader_(std::move(reader)), shards_(shards) {}

  // As in Directory. Point and Claim are changes whose rows must reach OnSaved.
  DungeonId EntryOf(ObjectId object);
  void Point(ObjectId object, DungeonId dungeon);
  bool Claim(ObjectId object, DungeonId dungeon);
  void Forget(ObjectId object, DungeonId dungeon);
  uint64_t Refresh(ObjectId object);
  bool IsFresh(ObjectId object, uint64_t mark);

  // A row that erases the entry is on its way, and must reach OnSaved.
  void BeginErasing(ObjectId object);
  void OnSaved(std::span<const DirectoryRow> rows);

  // The object has come from another node, which has seen to its row.
  void Note(ObjectId object, DungeonId dungeon);

  // Take a mark before asking the database. A row is dropped if it may be older than its entry.
  uint64_t Mark() { return ++ticks_; }
  Reading TakeWanted();
  void Learn(std::span<const DirectoryRow> rows, uint64_t mark);

  // For all rows of a birthplace that has come to this node. It voids the readings under way.
  void Adopt(std::span<const DirectoryRow> rows, uint64_t mark);

  // Drops some entries that have gone unused for a round, but for those that `is_native` wants
  // kept. Those are read again now and then, as their objects may be gone.
  void Sweep(absl::FunctionRef<bool(DungeonId birthplace)> is_native);

 private:
  struct Entry {
    // Whether a reading from after `mark` has all that this node has done to it.
    bool IsBehind(uint64_t mark) const { return unsaved == 0 && settled_at < mark; }

    DungeonId dungeon = DungeonId::kNone;
    // How many of this node's rows for it are not durable.
    uint32_t unsaved = 0;
    // In ticks: its last change or save, and the mark of its last reading.
    uint64_t settled_at = 0;
    uint64_t read_at = 0;
    uint8_t idle_rounds = 0;
    bool is_wanted = false;
  };

  struct Shard {
    std::mutex mutex;
    absl::flat_hash_map<ObjectId, Entry> entries;
  };

  Shard& ShardOf(ObjectId object) {
    return shards_[(object.low + (object.high >> 32)) % shards_.size()];
  }

  // Calls `use` with the entry, which it makes if there is none.
  auto With(ObjectId object, auto use) {
    Shard& shard = ShardOf(object);
    const std::lock_guard lock(shard.mutex);
    Entry& entry = shard.entries[object];
    entry.idle_rounds = 0;
    return use(entry);
  }

  const std::shared_ptr<Strand> reader_;
  std::vector<Shard> shards_;
  std::atomic<uint64_t> ticks_ = 0;
  std::atomic<size_t> sweeps_ = 0;

  std::mutex wanted_mutex_;
  std::vector<ObjectId> wanted_;
};

}  // namespace realmkeep
