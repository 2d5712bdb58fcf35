#pragma once

// How a node becomes part of a cluster:
//
//   1. A Joiner is tried until the database lets it in.
//   2. BeginMembership keeps its lease from then on, and gives it a store.
//   3. It reads the saved realm from that store, and gets a catalog: a founder from its own files,
//      and any other by compiling the saved sources.
//   4. JoinRealm brings it up, and Cluster::WhenServing says when that is done.
//
// To leave, it calls Cluster::Drain and then RealmCore::Shutdown, which ends by fencing it.

#include <absl/status/statusor.h>

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "realm/boot.h"
#include "realm/cluster/database.h"
#include "realm/cluster/membership.h"

namespace realmkeep::cluster {

// Watches the leases until it can tell whether the nodes that have them are alive.
class Joiner {
 public:
  Joiner(Database& database, const Clock& clock, proto::NodeRecord self)
      : database_(database), clock_(clock), self_(std::move(self)) {}

  // While it is unavailable, which says why, try again after limits::kRenewalMs.
  absl::StatusOr<Database::Joined> Try();

 private:
  Database& database_;
  const Clock& clock_;
  const proto::NodeRecord self_;
  // Since when the database has answered every time, and when each lease was then to run out.
  std::optional<Time> watching_since_;
  std::map<uint32_t, Duration> first_seen_;
};

// It runs on `setup.services`, and sets `setup.store`.
absl::StatusOr<std::shared_ptr<Membership>> BeginMembership(ClusterSetup cluster,
                                                            const Database::Joined& joined,
                                                            RealmSetup& setup);

// As BootRealm. `sources` and `plans` count only for a founder.
absl::StatusOr<std::unique_ptr<RealmCore>> JoinRealm(
    const RealmSetup& setup, std::shared_ptr<Membership> membership, const SavedRealm& saved,
    std::shared_ptr<const Catalog> catalog, const std::string& sources,
    std::map<std::string, DungeonPlan> plans, const BootProgress& progress = nullptr);

}  // namespace realmkeep::cluster
