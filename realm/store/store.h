#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "realm/store/blob.h"

namespace realmkeep {

// What tells one proto::Record from all others.
struct RecordKey {
  auto operator<=>(const RecordKey&) const = default;

  uint32_t kind = 0;
  std::string name;
};

// In a cluster, the node that alone may write a stream.
struct Owner {
  bool operator==(const Owner&) const = default;

  // A boot number, or 0 for none.
  uint32_t node = 0;
  // It is 1 for a new stream, and rises with each change of the node.
  uint64_t epoch = 0;
};

// In a cluster, one entry of the directory as it is saved. kNone stands for no entry.
struct DirectoryRow {
  bool operator==(const DirectoryRow&) const = default;

  ObjectId object;
  DungeonId dungeon = DungeonId::kNone;
};

// One consistent cut of a store, unaffected by later writes. Any thread may use it.
class StoreReader {
 public:
  virtual ~StoreReader() = default;

  // Of the last blob in the journal.
  virtual uint64_t position() const = 0;
  // Where streams are numbered apart, that of this one's last blob.
  virtual uint64_t PositionOf(DungeonId /*stream*/) const { return position(); }

  // Those with a snapshot, and those with blobs in the journal; each sorted.
  virtual std::vector<DungeonId> Streams() const = 0;
  virtual std::vector<DungeonId> ChangedStreams() const = 0;

  // The stream's snapshot, and then its blobs in the journal.
  virtual absl::StatusOr<std::vector<Blob>> Read(DungeonId stream) const = 0;

  // Shows `visit` each record of that kind, by name, until it fails. It must not use this reader.
  using RecordVisitor = absl::FunctionRef<absl::Status(const RecordKey&, const Blob&)>;
  virtual absl::Status VisitRecords(uint32_t kind, RecordVisitor visit) const = 0;
};

// Where a realm is kept: a snapshot of each stream, one journal of what came after, and the
// records. One thread writes, and any may read. A write is atomic, and durable when it returns. One
// that fails as unavailable may have happened all the same, so a batch must be repeated as it is
// until it succeeds. Any other failure would only be repeated.
class Store {
 public:
  struct Batch {
    // The first commits of new streams, which are their snapshots.
    std::vector<Blob> snapshots;
    std::vector<Blob> journal;
    // Without a blob, the record is erased.
    std::map<RecordKey, std::optional<Blob>> records;
    // The streams of deleted dungeons, whose snapshots are to go.
    std::vector<DungeonId> dropped;

    // The rest is only for a cluster. A later row supersedes an earlier one for the same object.
    std::vector<DirectoryRow> rows;
    std::map<DungeonId, Owner> owners;
    // The realm's clock, which the realm's stream then lacks.
    Duration clock{};
  };

  struct Compaction {
    // The journal up to here is folded into `snapshots`, and is to be trimmed.
    uint64_t position = 0;
    std::vector<Blob> snapshots;
    std::vector<DungeonId> dropped;
    // For each of `snapshots`, what StoreReader::PositionOf said.
    std::map<DungeonId, uint64_t> positions;
  };

  // Before compression.
  struct Sizes {
    uint64_t snapshot_bytes = 0;
    uint64_t journal_bytes = 0;
  };

  virtual ~Store() = default;

  virtual absl::Status Append(const Batch& batch) = 0;
  virtual absl::Status Compact(const Compaction& compaction) = 0;

  // For the writing thread.
  virtual Sizes sizes() const = 0;

  virtual absl::StatusOr<std::unique_ptr<StoreReader>> OpenReader() = 0;

  // As of the last write, at a cost that does not depend on what else there is.
  virtual absl::StatusOr<std::optional<Blob>> ReadRecord(const RecordKey& key) = 0;
};

}  // namespace realmkeep
