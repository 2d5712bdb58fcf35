#pragma once

#include <memory>
#include <mutex>

#include "realm/cluster/database.h"
#include "task/clock.h"

namespace realmkeep::cluster {

// A Database that lasts as long as the object: for simulations, and as the measure that tests hold
// the real one to.
class MemoryDatabase final : public Database {
 public:
  // All that it holds, at one moment.
  struct Contents;
  using Replica = std::shared_ptr<const Contents>;

  explicit MemoryDatabase(std::shared_ptr<const Clock> clock);

  Replica Replicate() const;
  // Begins a new era, from what the replica had.
  void Promote(const Replica& replica);

  // The whole directory.
  std::map<ObjectId, DungeonId> Rows() const;

  absl::StatusOr<Joined> Join(const proto::NodeRecord& self,
                              std::span<const uint32_t> lapsed) override;
  absl::StatusOr<Leases> ReadLeases() override;
  absl::StatusOr<Leases> Renew(Identity self, std::span<const uint32_t> unreachable) override;
  absl::Status Fence(Identity self, uint32_t node, bool only_if_lapsed) override;
  absl::Status Advance(Identity self, uint32_t node, proto::NodeRecord::State state) override;
  absl::Status TakeRegistrar(Identity self) override;
  absl::StatusOr<uint64_t> Append(Identity self, uint64_t number,
                                  const Store::Batch& batch) override;
  absl::Status Compact(Identity self, const Store::Compaction& compaction) override;
  absl::StatusOr<Store::Sizes> Measure(Identity self) override;
  absl::StatusOr<Changes> Survey(Identity self, uint64_t since) override;
  absl::StatusOr<std::vector<DirectoryRow>> ReadRows(Identity self,
                                                     std::span<const ObjectId> objects) override;
  absl::StatusOr<std::optional<Blob>> ReadRecord(Identity self, const RecordKey& key) override;
  absl::StatusOr<std::unique_ptr<Cut>> OpenCut(std::optional<Identity> self) override;

 private:
  class Reader;

  // These need the mutex.
  absl::Status Check(Identity self) const;
  Leases AllLeases() const;
  // Copies the contents first if a cut or a replica shares them.
  Contents& Edit();
  Duration Now() const { return clock_->Now().time_since_epoch(); }

  const std::shared_ptr<const Clock> clock_;
  mutable std::mutex mutex_;
  std::shared_ptr<Contents> contents_;
  uint32_t era_ = 1;
};

}  // namespace realmkeep::cluster
