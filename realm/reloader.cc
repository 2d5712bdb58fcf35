#include "realm/reloader.h"

#include <algorithm>
#include <atomic>
#include <iterator>
#include <utility>

#include "base/log.h"
#include "realm/prototype_use.h"
#include "realm/registrar.h"
#include "realm/runner.h"

namespace realmkeep {
namespace {

// The numbers of those that can be spawned, rising.
std::vector<uint32_t> AuthoredPrototypes(const Catalog& catalog) {
  std::vector<uint32_t> numbers;
  for (uint32_t number = 1; number < catalog.size(); ++number) {
    if (catalog.Find(catalog[number].name).ok()) numbers.push_back(number);
  }
  return numbers;
}

}  // namespace

void Reloader::Request(std::shared_ptr<ReloadReport> report, Realm::Done done) {
  jobs_.push_back({std::move(report), std::move(done)});
  if (jobs_.size() == 1) Begin();
}

void Reloader::Begin() { FailUnless(Read()); }

void Reloader::FailUnless(const absl::Status& status) {
  if (!status.ok()) TakeJob().done(status);
}

Reloader::Job Reloader::TakeJob() {
  Job job = std::move(jobs_.front());
  jobs_.pop_front();
  if (!jobs_.empty()) registrar_.After({}, [this] { Begin(); });
  return job;
}

absl::Status Reloader::Read() {
  RK_RETURN_IF_ERROR(registrar_.CheckOpen());
  RK_RETURN_IF_ERROR(realm_.journal.Health());
  if (!realm_.setup.read_catalog) return Refused("this realm has no files to reload");
  const std::shared_ptr<const Catalog> present = realm_.catalog();
  proto::Catalog saved;
  RK_CHECK(saved.ParseFromString(present->Serialize()));
  RK_ASSIGN_OR_RETURN(CatalogReading reading, realm_.setup.read_catalog(realm_, saved));
  const std::shared_ptr<const Catalog> next = std::move(reading.catalog);

  const std::vector<uint32_t> kept = AuthoredPrototypes(*next);
  std::vector<uint32_t> removed;
  std::ranges::set_difference(AuthoredPrototypes(*present), kept, std::back_inserter(removed));
  *jobs_.front().report = {.warnings = std::move(reading.warnings),
                           .prototypes = kept.size(),
                           .revision = next->revision()};
  if (removed.empty()) return Publish(next);

  // Only a saved cut shows every object exactly once.
  const auto check = [this, next, removed] {
    RK_RETURN_IF_ERROR(registrar_.CheckOpen());
    RK_ASSIGN_OR_RETURN(const SavedRealm cut, SavedRealm::Open(*realm_.setup.store));
    RK_RETURN_IF_ERROR(CheckUnused(cut, *next, removed, realm_.setup.threads));
    return Publish(next);
  };
  return registrar_.Save([this, &realm = realm_, check](const absl::Status& /*saved*/) {
    realm.Notify([this, check](Registrar& /*registrar*/) { FailUnless(check()); });
  });
}

absl::Status Reloader::Publish(const std::shared_ptr<const Catalog>& next) {
  std::shared_ptr<const Catalog> previous = realm_.catalog();
  if (next->revision() != previous->revision()) {
    proto::RealmCommit commit;
    commit.set_catalog(next->Serialize());
    realm_.journal.Append({.realm_commit = commit.SerializeAsString()});
  }
  realm_.editions.Publish(next);

  const Job job = TakeJob();
  // It holds the old catalog so that no dungeon has to spend its time on freeing that.
  const auto finish = std::make_shared<std::function<void()>>([job,
                                                               previous = std::move(previous)] {
    Log(Severity::kInfo, "reloaded scripts and prototypes in {} dungeons", job.report->dungeons);
    job.done(absl::OkStatus());
  });
  const auto behind = std::make_shared<std::atomic<size_t>>(1);
  const auto one_done = [&journal = realm_.journal, behind, finish] {
    if (--*behind == 0) journal.WhenDurable(std::exchange(*finish, nullptr));
  };
  for (const auto& [name, member] : registrar_.members()) {
    if (!member.in_play()) continue;
    ++*behind;
    ++job.report->dungeons;
    member.port->PostReserved(MakeTask<DungeonRunner>([one_done](DungeonRunner& runner) {
      runner.FollowReloads();
      runner.has_changes() ? runner.WhenDurable(one_done) : one_done();
    }));
  }
  one_done();
  return absl::OkStatus();
}

}  // namespace realmkeep
