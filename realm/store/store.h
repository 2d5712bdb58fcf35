#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "realm/store/blob.h"

namespace realmkeep {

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
};

// Where a realm's streams are kept: a snapshot of each, and one journal of what came after. One
// thread writes, and any may open a reader. A write is atomic, and durable when it returns; one
// that fails changes nothing and may be tried again.
class Store {
 public:
  struct Batch {
    // The first commits of new streams, which are their snapshots.
    std::vector<Blob> snapshots;
    std::vector<Blob> journal;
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
};

}  // namespace realmkeep
