#include "realm/control/reloader.h"

#include <algorithm>
#include <atomic>
#include <iterator>
#include <utility>

#include "base/log.h"
#include "proto/serialized.h"
#include "realm/control/prototype_use.h"
#include "realm/control/tidy_heap.h"

namespace realmkeep {
namespace {

constexpr size_t kManyTypes = 200;

// The numbers of those that can be spawned, rising.
std::vector<uint32_t> AuthoredPrototypes(const Catalog& catalog) {
  std::vector<uint32_t> numbers;
  for (uint32_t number = 1; number < catalog.size(); ++number) {
    if (catalog.Find(catalog[number].name).ok()) numbers.push_back(number);
  }
  return numbers;
}

}  // namespace

void Reloader::Request(std::shared_ptr<ReloadReport> report, Done done) {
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
  if (!jobs_.empty()) agenda_.After({}, [this] { Begin(); });
  return job;
}

absl::Status Reloader::Read() {
  RK_RETURN_IF_ERROR(life_cycle_.CheckOpen());
  RK_RETURN_IF_ERROR(parts_.journal.Health());
  if (!parts_.read_catalog) return Refused("this realm has no files to reload");
  const std::shared_ptr<const Catalog> present = parts_.realm.catalog();
  proto::Catalog saved;
  RK_CHECK(saved.ParseFromString(*present->serialized()));
  RK_ASSIGN_OR_RETURN(CatalogReading reading, parts_.read_catalog(parts_.realm, saved));
  const std::shared_ptr<const Catalog> next = std::move(reading.catalog);

  const std::vector<uint32_t> kept = AuthoredPrototypes(*next);
  std::vector<uint32_t> removed;
  std::ranges::set_difference(AuthoredPrototypes(*present), kept, std::back_inserter(removed));
  *jobs_.front().report = {.warnings = std::move(reading.warnings),
                           .prototypes = kept.size(),
                           .revision = next->revision()};
  if (removed.empty()) return Publish(next, reading.sources);

  // Only a saved cut shows every object exactly once.
  const auto check = [this, next, removed, sources = std::move(reading.sources)] {
    RK_RETURN_IF_ERROR(life_cycle_.CheckOpen());
    RK_ASSIGN_OR_RETURN(const SavedRealm cut, SavedRealm::Open(parts_.store));
    RK_RETURN_IF_ERROR(CheckUnused(cut, *next, removed, parts_.threads));
    return Publish(next, sources);
  };
  return life_cycle_.Save(
      agenda_.Here([this, check](const absl::Status& /*saved*/) { FailUnless(check()); }));
}

absl::Status Reloader::Publish(const std::shared_ptr<const Catalog>& next,
                               const std::string& sources) {
  std::shared_ptr<const Catalog> previous = parts_.realm.catalog();
  const bool is_shared = parts_.realm.cluster != nullptr;
  if (is_shared || next->revision() != previous->revision()) {
    proto::RealmCommit commit;
    if (is_shared) {
      commit.set_sources(sources);
      commit.set_edition(++parts_.realm.edition);
    }
    commit.set_catalog(*next->serialized());
    parts_.journal.Append({.realm_commit = Serialized(commit)});
  }
  parts_.realm.editions.Publish(next);
  life_cycle_.CreateServices();

  const Job job = TakeJob();
  std::function<void()> tidy;
  if (next->types().size() >= kManyTypes) tidy = agenda_.Here([this] { TidyHeapSoon(agenda_); });
  // It holds the old catalog so that no dungeon has to spend its time on freeing that.
  const auto finish = std::make_shared<std::function<void()>>([job, tidy,
                                                               previous = std::move(previous)] {
    Log(Severity::kInfo, "reloaded scripts and prototypes in {} dungeons", job.report->dungeons);
    job.done(absl::OkStatus());
    if (tidy) tidy();
  });
  // Dungeons count it down as they answer, which may be before they have all been counted.
  const auto behind = std::make_shared<std::atomic<int64_t>>(0);
  const auto count = [&journal = parts_.journal, behind, finish](int64_t change) {
    const int64_t left = *behind += change;
    if (left == 0) journal.WhenDurable(std::exchange(*finish, nullptr));
  };
  proto::Input input;
  input.mutable_reload();
  job.report->dungeons = life_cycle_.PostToAll(
      Share(std::move(input)), {.on_durable = [count] { count(-1); },
                                .on_lost = [count](const absl::Status&) { count(-1); }});
  count(static_cast<int64_t>(job.report->dungeons));
  return absl::OkStatus();
}

}  // namespace realmkeep
