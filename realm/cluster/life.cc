#include "realm/cluster/life.h"

#include <utility>

#include "base/limits.h"
#include "base/status.h"

namespace realmkeep::cluster {

Life::Life(ClusterSetup cluster, const Database::Joined& joined, const RealmSetup& realm)
    : setup(std::move(cluster)),
      identity(joined.identity),
      is_founder(joined.is_founder),
      clock(realm.clock),
      realm_zero(clock->Now() - joined.clock),
      surveyor(realm.services->MakeStrand("surveyor")),
      directory(std::make_shared<DirectoryCache>(surveyor, setup.directory_shards)),
      plays_until(
          std::make_shared<std::atomic<Time>>(clock->Now() + Milliseconds(limits::kLeaseMs))),
      services_(realm.services) {}

Life::~Life() { services_->Halt(); }

absl::Status Life::Withdraw() {
  is_over_ = true;
  const absl::Status fenced = database().Fence(identity, boot(), /*only_if_lapsed=*/false);
  return EndsLife(fenced) ? absl::OkStatus() : fenced;
}

bool Life::Survives(const absl::Status& outcome) {
  if (absl::IsUnavailable(outcome)) {
    SetTrouble(outcome);
  } else if (!outcome.ok()) {
    End(outcome);
  }
  return outcome.ok();
}

void Life::End(const absl::Status& why) {
  *plays_until = Time::min();
  SetTrouble(why);
  if (!is_over_.exchange(true)) setup.on_end(why);
}

void Life::HearOf(uint64_t version) {
  for (uint64_t heard = heard_version_; heard < version;) {
    if (heard_version_.compare_exchange_weak(heard, version)) return surveyor->Wake();
  }
}

void Life::SetUnreachable(std::vector<uint32_t> nodes) {
  const std::lock_guard lock(mutex_);
  unreachable_ = std::move(nodes);
}

std::vector<uint32_t> Life::unreachable() const {
  const std::lock_guard lock(mutex_);
  return unreachable_;
}

void Life::SetTrouble(const absl::Status& trouble) {
  const std::lock_guard lock(mutex_);
  trouble_ = trouble;
}

absl::Status Life::trouble() const {
  const std::lock_guard lock(mutex_);
  return trouble_;
}

}  // namespace realmkeep::cluster
