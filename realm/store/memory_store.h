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
  absl::Status Append(const Batch& batch) override;
  absl::Status Compact(const Compaction& compaction) override;
  Sizes sizes() const override;
  absl::StatusOr<std::unique_ptr<StoreReader>> OpenReader() override;

 private:
  struct Contents {
    std::map<DungeonId, std::shared_ptr<const Blob>> snapshots;
    std::deque<std::shared_ptr<const Blob>> journal;
    uint64_t position = 0;
  };
  class Reader;

  void SetSnapshot(DungeonId stream, std::shared_ptr<const Blob> snapshot);

  std::mutex mutex_;
  Contents contents_;
  Sizes sizes_;
};

}  // namespace realmkeep
