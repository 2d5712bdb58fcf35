#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>

#include "realm/store/store.h"

namespace realmkeep {

// A store that lasts as long as the object: for simulations and tests.
class MemoryStore : public Store {
 public:
  // A reader of the same cut that needs nothing of the store, and so holds nothing up there.
  static absl::StatusOr<std::unique_ptr<StoreReader>> Copy(const StoreReader& reader);

  absl::Status Append(const Batch& batch) override;
  absl::Status Compact(const Compaction& compaction) override;
  Sizes sizes() const override;
  absl::StatusOr<std::unique_ptr<StoreReader>> OpenReader() override;
  absl::StatusOr<std::optional<Blob>> ReadRecord(const RecordKey& key) override;

 private:
  struct Contents {
    std::map<DungeonId, std::shared_ptr<const Blob>> snapshots;
    std::deque<std::shared_ptr<const Blob>> journal;
    std::map<RecordKey, std::shared_ptr<const Blob>> records;
    uint64_t position = 0;
  };
  class Reader;

  void SetSnapshot(DungeonId stream, std::shared_ptr<const Blob> snapshot);

  std::mutex mutex_;
  Contents contents_;
  Sizes sizes_;
};

}  // namespace realmkeep
