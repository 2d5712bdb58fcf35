#include "realm/boot.h"

#include <mutex>
#include <vector>

#include "base/text.h"
#include "dungeon/object_codec.h"
#include "dungeon/spawn.h"
#include "realm/registrar.h"
#include "realm/runner.h"
#include "task/parallel.h"

namespace realmkeep {
namespace {

class Boot {
 public:
  Boot(RealmCore& realm, const SavedRealm& saved, const BootProgress& progress, size_t plans)
      : realm_(realm),
        saved_(saved),
        records_(saved.Dungeons()),
        progress_(progress),
        total_(records_.size() + plans),
        registrar_(std::make_unique<Registrar>(realm, saved.realm().last_dungeon_id())) {}

  // Loads the running dungeons, and rebuilds the directory from all objects and outboxes.
  absl::Status Load() {
    std::vector<Loaded> loaded(records_.size());
    RK_RETURN_IF_ERROR(ParallelFor(records_.size(), realm_.setup.threads,
                                   [&](size_t i) { return LoadDungeon(*records_[i], loaded[i]); }));
    std::map<DungeonId, proto::PostCommit> posts;
    for (size_t i = 0; i < loaded.size(); ++i) {
      posts[IdOf(*records_[i])] = std::move(loaded[i].post);
      realm_.objects += static_cast<int64_t>(loaded[i].objects);
      if (loaded[i].runner == nullptr) {
        registrar_->EnrolStopped(*records_[i], loaded[i].objects);
        continue;
      }
      RK_ASSIGN_OR_RETURN(DungeonRunner* const runner, Seat(std::move(loaded[i].runner)));
      registrar_->EnrolRunning(*records_[i], *runner);
    }

    RK_ASSIGN_OR_RETURN(const std::vector<InFlight> in_flight, FindInFlight(posts));
    for (const auto& [receiver, delivery] : in_flight) {
      if (!delivery.has_traveller()) continue;
      CountAway(delivery.traveller().blueprint(), receiver);
      ++realm_.in_transit;
    }
    for (const proto::Record& record : saved_.realm().records()) {
      if (record.kind() != proto::Record::PARKED) continue;
      registrar_->Keep(record);
      proto::Blueprint blueprint;
      if (!blueprint.ParseFromString(record.value()))
        return Damaged("a parked object is unreadable");
      CountAway(blueprint, kParked);
    }
    for (DungeonRunner* runner : runners_) {
      RK_RETURN_IF_ERROR(
          Within("the dungeon " + runner->dungeon().name(), runner->post_office().Resume()));
    }
    return absl::OkStatus();
  }

  // Does all that can fail in making a new dungeon.
  absl::Status Prepare(const std::string& name, DungeonPlan plan) {
    RK_RETURN_IF_ERROR(CheckDungeonName(name));
    RK_RETURN_IF_ERROR(Within(name, CheckPlan(*realm_.catalog(), plan)));
    if (realm_.directory->Find(name) != DungeonId::kNone) {
      return Refused("there is a dungeon \"{}\" already", name);
    }
    if (total_ > limits::kMaxDungeons) {
      return Refused("{} dungeons are past the limit of {}", total_, limits::kMaxDungeons);
    }
    proto::RealmCommit creation = registrar_->DraftCreation(name, plan.source);
    RK_ASSIGN_OR_RETURN(DungeonRunner* const runner,
                        Seat(std::make_unique<DungeonRunner>(realm_, creation.dungeons(0))));
    builds_.push_back({runner, std::move(creation), std::move(plan)});
    return absl::OkStatus();
  }

  // Journals the boot, builds the new dungeons, and lets all of them run.
  absl::Status Launch() {
    RK_RETURN_IF_ERROR(realm_.journal.Start());
    proto::RealmCommit boot;
    boot.set_boot(realm_.boot);
    const proto::Catalog* before = saved_.catalog();
    if (before == nullptr || before->revision() != realm_.catalog()->revision()) {
      boot.set_catalog(realm_.catalog()->Serialize());
    }
    realm_.journal.Append({.realm_commit = boot.SerializeAsString(), .first = before == nullptr});

    RK_RETURN_IF_ERROR(ParallelFor(builds_.size(), realm_.setup.threads, [&](size_t i) {
      builds_[i].runner->Build(std::exchange(builds_[i].plan, {}), builds_[i].creation);
      Advance();
      return absl::OkStatus();
    }));
    for (const Build& build : builds_) {
      registrar_->EnrolRunning(build.creation.dungeons(0), *build.runner);
    }
    for (DungeonRunner* runner : runners_) runner->Release();
    registrar_->private_dungeons().Resume();
    return realm_.registrar->strand().Start(std::move(registrar_));
  }

 private:
  struct Loaded {
    // Null for a stopped dungeon.
    std::unique_ptr<DungeonRunner> runner;
    proto::PostCommit post;
    size_t objects = 0;
  };

  struct Build {
    DungeonRunner* runner;
    proto::RealmCommit creation;
    DungeonPlan plan;
  };

  absl::Status LoadDungeon(const proto::DungeonRecord& record, Loaded& loaded) {
    RK_ASSIGN_OR_RETURN(const SavedDungeon commit, saved_.Read(IdOf(record)));
    for (const proto::Object& object : commit->objects()) {
      if (IdOf(object).birthplace() != IdOf(record)) {
        realm_.directory->Point(IdOf(object), IdOf(record));
      }
    }
    loaded.post = commit->post();
    loaded.objects = commit->objects_size();
    if (record.state() == proto::DungeonRecord::RUNNING) {
      loaded.runner = std::make_unique<DungeonRunner>(realm_, record);
      RK_RETURN_IF_ERROR(loaded.runner->Load(*commit));
    }
    Advance();
    return absl::OkStatus();
  }

  void CountAway(const proto::Blueprint& blueprint, DungeonId where) {
    for (const proto::Object& object : blueprint.objects()) {
      realm_.directory->Point(IdOf(object), where);
    }
    realm_.objects += blueprint.objects_size();
  }

  absl::StatusOr<DungeonRunner*> Seat(std::unique_ptr<DungeonRunner> runner) {
    absl::StatusOr<DungeonRunner*> seated = DungeonRunner::Seat(std::move(runner));
    if (seated.ok()) return runners_.emplace_back(*seated);
    return Unavailable(R"({}; threading = "pooled" needs fewer threads)",
                       MessageOf(seated.status()));
  }

  void Advance() {
    const std::lock_guard lock(progress_mutex_);
    if (progress_) progress_(++done_, total_);
  }

  RealmCore& realm_;
  const SavedRealm& saved_;
  const std::vector<const proto::DungeonRecord*> records_;
  const BootProgress& progress_;
  const size_t total_;
  std::unique_ptr<Registrar> registrar_;
  std::vector<DungeonRunner*> runners_;
  std::vector<Build> builds_;
  std::mutex progress_mutex_;
  size_t done_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<RealmCore>> BootRealm(RealmSetup setup, const SavedRealm& saved,
                                                     std::shared_ptr<const Catalog> catalog,
                                                     std::map<std::string, DungeonPlan> plans,
                                                     const BootProgress& progress) {
  auto realm =
      std::make_unique<RealmCore>(std::move(setup), std::move(catalog), saved.realm().boot() + 1,
                                  Duration(saved.realm().clock_us()));
  Boot boot(*realm, saved, progress, plans.size());
  RK_RETURN_IF_ERROR(boot.Load());
  for (auto& [name, plan] : plans) RK_RETURN_IF_ERROR(boot.Prepare(name, std::move(plan)));
  RK_RETURN_IF_ERROR(boot.Launch());
  return realm;
}

}  // namespace realmkeep
