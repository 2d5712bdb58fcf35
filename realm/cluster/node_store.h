#pragma once

#include <memory>
#include <utility>

#include "realm/cluster/life.h"
#include "realm/store/store.h"

namespace realmkeep::cluster {

// The cluster's database, as the Store of one node's journal. It numbers that journal's batches.
class NodeStore final : public Store {
 public:
  explicit NodeStore(std::shared_ptr<Life> life) : life_(std::move(life)) {}

  absl::Status Append(const Batch& batch) override;
  absl::Status Compact(const Compaction& compaction) override;
  Sizes sizes() const override;
  absl::StatusOr<std::unique_ptr<StoreReader>> OpenReader() override;
  absl::StatusOr<std::optional<Blob>> ReadRecord(const RecordKey& key) override;

 private:
  bool IsNeedless(const Batch& batch) const;

  const std::shared_ptr<Life> life_;

  // The rest is for the writing thread.
  uint64_t saved_batches_ = 0;
  Duration saved_clock_ = Duration::min();
  mutable Sizes sizes_;
};

}  // namespace realmkeep::cluster
