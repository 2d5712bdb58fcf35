#pragma once

#include <absl/status/statusor.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "realm/cluster/membership.h"
#include "realm/directory/directory_cache.h"

namespace realmkeep::cluster {

// A Membership from the inside: what the parts of one node share, from before there is a realm. Any
// thread may use it.
class Life final : public Membership {
 public:
  Life(ClusterSetup setup, const Database::Joined& joined, const RealmSetup& realm);
  ~Life() override;

  uint32_t boot() const { return identity.boot; }
  Database& database() const { return *setup.database; }

  // Fences this node, on purpose.
  absl::Status Withdraw();
  void Resign() override { Withdraw().IgnoreError(); }

  // Ends this life, unless `outcome` is a success or may pass. Returns whether it is a success.
  bool Survives(const absl::Status& outcome);
  void End(const absl::Status& why);

  // The realm has this version, so the Surveyor should read up to it.
  void HearOf(uint64_t version);
  uint64_t heard_version() const { return heard_version_; }

  // The nodes that it is to name as it next renews its lease.
  void SetUnreachable(std::vector<uint32_t> nodes);
  std::vector<uint32_t> unreachable() const;

  // The last failure to reach the database.
  void SetTrouble(const absl::Status& trouble);
  absl::Status trouble() const;

  const ClusterSetup setup;
  const Database::Identity identity;
  const bool is_founder;
  const std::shared_ptr<Clock> clock;
  // When the realm's clock read zero.
  const Time realm_zero;
  const std::shared_ptr<Strand> surveyor;
  const std::shared_ptr<DirectoryCache> directory;
  const std::shared_ptr<std::atomic<Time>> plays_until;

  // A version that has all that this node has saved.
  std::atomic<uint64_t> saved_version = 0;
  // Since when its batch has been failing, or kNever.
  std::atomic<Time> failing_since = kNever;
  // Streams have come to this node, so their sizes are to be measured again.
  std::atomic<bool> has_new_streams = true;

 private:
  const std::shared_ptr<Executor> services_;
  std::atomic<uint64_t> heard_version_ = 0;
  std::atomic<bool> is_over_ = false;

  mutable std::mutex mutex_;
  std::vector<uint32_t> unreachable_;
  absl::Status trouble_;
};

}  // namespace realmkeep::cluster
