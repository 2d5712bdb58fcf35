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

#include "realm/store/blob.h"

namespace realmkeep {

// What tells one proto::Record from all others.
struct RecordKey {
  auto operator<=>(const RecordKey&) const = default;

  uint32_t kind = 0;
  std::string name;
};

// One consistent cut of a store, unaffected by later writes. Any thread may use it.
class StoreReader {
 public:
  virtual ~StoreReader() = default;

  // Of the last blob in the journal.
  virtual uint64_t position() const = 0;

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
// that fails as unavailable may be tried again; any other failure would only be repeated.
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
  };

  struct Compaction {
    // The journal up to here is folded into `snapshots`, and is to be trimmed.
    uint64_t position = 0;
    std::vector<Blob> snapshots;
    std::vector<DungeonId> dropped;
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
