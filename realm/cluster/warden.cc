#include "realm/cluster/warden.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/limits.h"
#include "base/log.h"

namespace realmkeep::cluster {
namespace {

constexpr Milliseconds kLease{limits::kLeaseMs};
constexpr Milliseconds kRenewal{limits::kRenewalMs};

}  // namespace

uint32_t OutcastAmong(const Database::Leases& leases) {
  // A silence does not show which end is at fault, so it counts against both.
  std::map<uint32_t, std::set<uint32_t>> estranged;
  for (const auto& lease : leases.all) {
    if (lease.expires >= leases.now) estranged[lease.boot];
  }
  for (const auto& lease : leases.all) {
    for (const uint32_t other : lease.unreachable) {
      if (!estranged.contains(lease.boot) || !estranged.contains(other)) continue;
      estranged[lease.boot].insert(other);
      estranged[other].insert(lease.boot);
    }
  }
  std::pair<size_t, uint32_t> worst;
  for (const auto& [node, others] : estranged) worst = std::max(worst, {others.size(), node});
  return worst.first > 0 ? worst.second : 0;
}

Time Warden::RunTurn() {
  const Time began = life_.clock->Now();
  const absl::StatusOr<Database::Leases> leases =
      life_.database().Renew(life_.identity, life_.unreachable());
  if (!life_.Survives(leases.status())) {
    in_touch_since_ = kNever;
    return absl::IsUnavailable(leases.status()) ? began + kRenewal : kFinished;
  }
  life_.HearOf(leases->version);

  // Play that cannot be saved would only be undone.
  *life_.plays_until = std::min(began, life_.failing_since.load()) + kLease;

  // Whatever kept this node from the database may have kept the others too.
  const Time now = life_.clock->Now();
  if (in_touch_since_ == kNever || now > renewed_at_ + kLease / 2) in_touch_since_ = now;
  renewed_at_ = began;
  if (now >= in_touch_since_ + kLease) Judge(*leases, now);
  return began + kRenewal;
}

void Warden::Judge(const Database::Leases& leases, Time now) {
  // Long enough for all to have had their say.
  constexpr Milliseconds kHearing = 4 * kRenewal;
  if (const uint32_t outcast = OutcastAmong(leases); std::exchange(outcast_, outcast) != outcast) {
    outcast_since_ = now;
    if (outcast == life_.boot()) {
      Log(Severity::kWarning,
          "this node and others cannot talk, so it is to be fenced; they dial it at {}: check "
          "cluster.listen, cluster.advertise and the firewall",
          life_.setup.self.address());
    }
  }
  for (const auto& lease : leases.all) {
    const bool has_lapsed = lease.expires < leases.now;
    if (has_lapsed || (lease.boot == outcast_ && now >= outcast_since_ + kHearing))
      Fence(lease, has_lapsed);
  }
}

void Warden::Fence(const Database::Leases::Lease& lease, bool has_lapsed) {
  Log(Severity::kWarning, "fencing the node {}, as {}", lease.name,
      has_lapsed ? "its lease has run out" : "it and other nodes cannot talk");
  if (!life_.Survives(life_.database().Fence(life_.identity, lease.boot, has_lapsed))) return;
  if (const auto after = life_.database().ReadLeases(); after.ok()) life_.HearOf(after->version);
}

}  // namespace realmkeep::cluster
