#include "realm/cluster/join.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/status.h"
#include "proto/serialized.h"
#include "realm/cluster/exchange.h"
#include "realm/cluster/life.h"
#include "realm/cluster/node_store.h"
#include "realm/cluster/warden.h"

namespace realmkeep::cluster {

absl::StatusOr<Database::Joined> Joiner::Try() {
  const absl::StatusOr<Database::Leases> leases = database_.ReadLeases();
  if (!leases.ok()) {
    watching_since_.reset();
    return leases.status();
  }
  if (!watching_since_) watching_since_ = clock_.Now();

  // A lease that has run out may only show that the database was away, until there has been time to
  // renew it. But a node of this name is most likely this one's last life.
  const bool has_waited = clock_.Now() >= *watching_since_ + Milliseconds(limits::kLeaseMs);
  std::vector<uint32_t> lapsed;
  bool has_seen_life = false;
  for (const Database::Leases::Lease& lease : leases->all) {
    has_seen_life |=
        first_seen_.try_emplace(lease.boot, lease.expires).first->second != lease.expires &&
        lease.expires >= leases->now;
    if (lease.expires < leases->now && (has_waited || lease.name == self_.name()))
      lapsed.push_back(lease.boot);
  }
  if (!has_seen_life && lapsed.size() < leases->all.size())
    return Unavailable("other nodes have leases, and it is not yet known whether they are alive");
  return database_.Join(self_, lapsed);
}

absl::StatusOr<std::shared_ptr<Membership>> BeginMembership(ClusterSetup cluster,
                                                            const Database::Joined& joined,
                                                            RealmSetup& setup) {
  cluster.self.set_boot(joined.identity.boot);
  auto life = std::make_shared<Life>(std::move(cluster), joined, setup);
  setup.store = std::make_shared<NodeStore>(life);
  RK_RETURN_IF_ERROR(setup.services->MakeStrand("warden")->Start(std::make_unique<Warden>(*life)));
  return life;
}

absl::StatusOr<std::unique_ptr<RealmCore>> JoinRealm(
    const RealmSetup& setup, std::shared_ptr<Membership> membership, const SavedRealm& saved,
    std::shared_ptr<const Catalog> catalog, const std::string& sources,
    std::map<std::string, DungeonPlan> plans, const BootProgress& progress) {
  const auto life = std::static_pointer_cast<Life>(std::move(membership));
  auto quay = std::make_unique<Exchange::Quay>(setup, *life->clock);
  RealmSetup shared = setup;
  shared.plays_until = life->plays_until;
  shared.registrar = quay->registrar;
  shared.directory_cache = life->directory;
  auto realm = std::make_unique<RealmCore>(shared, std::move(catalog), life->boot(),
                                           TimeBase{life->realm_zero, life->clock->UnixEpoch()});
  const auto exchange = std::make_shared<Exchange>(life, std::move(quay), *realm, shared);
  realm->cluster = exchange;
  realm->state.cluster = exchange.get();
  realm->state.edition = saved.realm().edition();

  Journal& journal = realm->node.journal;
  RK_RETURN_IF_ERROR(journal.Start());
  if (life->is_founder) {
    proto::RealmCommit commit;
    commit.set_catalog(*realm->state.catalog()->serialized());
    commit.set_sources(sources);
    commit.set_edition(++realm->state.edition);
    journal.Append({.realm_commit = Serialized(commit), .first = saved.catalog() == nullptr});

    const auto unbuilt = std::make_shared<std::map<std::string, DungeonPlan>>(std::move(plans));
    Registrar::Request(
        realm->state, exchange->WhenPrepared(),
        [unbuilt, progress, &journal](Registrar& registrar, const Done& done) {
          RK_RETURN_IF_ERROR(registrar.life_cycle().Found(std::move(*unbuilt), progress));
          journal.WhenDurable([done] { done(absl::OkStatus()); });
          return absl::OkStatus();
        });
  } else {
    exchange->WhenPrepared()(absl::OkStatus());
  }
  RK_RETURN_IF_ERROR(exchange->Start());
  return realm;
}

}  // namespace realmkeep::cluster
