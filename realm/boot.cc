#include "realm/boot.h"

#include <mutex>
#include <vector>

#include "base/text.h"
#include "dungeon/rules/spawn.h"
#include "dungeon/save/object_codec.h"
#include "dungeon/schema/services.h"
#include "proto/account.pb.h"
#include "proto/serialized.h"
#include "realm/control/registrar.h"
#include "realm/host/runner.h"
#include "realm/link/identity.h"
#include "realm/link/office.h"
#include "task/parallel.h"

namespace realmkeep {
namespace {

class Boot {
 public:
  Boot(RealmCore& realm, const RealmSetup& setup, const SavedRealm& saved,
       const BootProgress& progress, size_t plans)
      : node_(realm.node),
        realm_(realm.state),
        threads_(setup.threads),
        saved_(saved),
        records_(saved.Dungeons()),
        progress_(progress),
        total_(records_.size() + plans),
        registrar_(std::make_unique<Registrar>(realm.PartsForRegistrar(setup), saved.realm())) {}

  // Loads the running dungeons, and rebuilds the directory from all objects and outboxes.
  absl::Status Load() {
    std::vector<Loaded> loaded(records_.size());
    RK_RETURN_IF_ERROR(ParallelFor(records_.size(), threads_,
                                   [&](size_t i) { return LoadDungeon(*records_[i], loaded[i]); }));
    std::map<DungeonId, proto::PostCommit> posts;
    for (size_t i = 0; i < loaded.size(); ++i) {
      posts[IdOf(*records_[i])] = std::move(loaded[i].post);
      node_.telemetry.objects += static_cast<int64_t>(loaded[i].objects);
      if (loaded[i].runner == nullptr) {
        registrar_->life_cycle().EnrolStopped(*records_[i], loaded[i].objects);
        continue;
      }
      RK_ASSIGN_OR_RETURN(DungeonRunner* const runner, Hold(std::move(loaded[i].runner)));
      registrar_->life_cycle().EnrolRunning(*records_[i], *runner);
    }

    RK_ASSIGN_OR_RETURN(const std::vector<InFlight> in_flight,
                        FindInFlight(saved_, std::move(posts)));
    for (const InFlight& envelope : in_flight) CountInFlight(envelope);
    RK_RETURN_IF_ERROR(
        saved_.VisitRecords(proto::Record::ACCOUNT,
                            [this](const proto::Record& record) { return ListAccount(record); }));
    RK_RETURN_IF_ERROR(registrar_->Load(
        saved_, [this](const proto::Blueprint& parked) { CountAway(parked, kParked); }));
    RK_ASSIGN_OR_RETURN(const std::vector<ObjectId> abroad, saved_.Abroad());
    for (const ObjectId id : abroad) realm_.directory->Point(id, kParked);
    RK_RETURN_IF_ERROR(Within("the registrar's post", registrar_->post_office().Resume()));
    for (DungeonRunner* runner : runners_) {
      RK_RETURN_IF_ERROR(
          Within("the dungeon " + runner->dungeon().core.name(), runner->post_office().Resume()));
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
    proto::RealmCommit creation = registrar_->life_cycle().DraftCreation(name, plan);
    RK_ASSIGN_OR_RETURN(DungeonRunner* const runner,
                        Hold(std::make_unique<DungeonRunner>(node_, realm_, creation.dungeons(0))));
    builds_.push_back({runner, std::move(creation), std::move(plan)});
    return absl::OkStatus();
  }

  // Journals the boot, builds the new dungeons, and lets all of them run.
  absl::Status Launch() {
    RK_RETURN_IF_ERROR(node_.journal.Start());
    proto::RealmCommit boot;
    boot.set_boot(node_.boot);
    const proto::Catalog* before = saved_.catalog();
    if (before == nullptr || before->revision() != realm_.catalog()->revision()) {
      boot.set_catalog(*realm_.catalog()->serialized());
    }
    node_.journal.Append({.realm_commit = Serialized(boot), .first = before == nullptr});
    registrar_->AdoptRecordsOf(saved_.realm());
    // What an earlier release left behind would be read again and again, and put compaction off.
    if (!saved_.realm().records().empty() || !saved_.DeadStreams().empty()) {
      node_.journal.WhenDurable(
          [&journal = node_.journal] { journal.Compact([](const absl::Status&) {}); });
    }

    RK_RETURN_IF_ERROR(ParallelFor(builds_.size(), threads_, [&](size_t i) {
      builds_[i].runner->Build(std::exchange(builds_[i].plan, {}), builds_[i].creation);
      Advance();
      return absl::OkStatus();
    }));
    for (const Build& build : builds_) {
      registrar_->life_cycle().EnrolRunning(build.creation.dungeons(0), *build.runner);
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
      loaded.runner = std::make_unique<DungeonRunner>(node_, realm_, record);
      RK_RETURN_IF_ERROR(loaded.runner->Load(*commit));
    }
    Advance();
    return absl::OkStatus();
  }

  // Scripts may look one up before the lobby has started.
  absl::Status ListAccount(const proto::Record& record) {
    proto::Account account;
    if (!account.ParseFromString(record.value())) return Damaged("an account is unreadable");
    realm_.directory->PutAccount(EntryFor(account));
    return absl::OkStatus();
  }

  void CountInFlight(const InFlight& envelope) {
    const proto::Delivery& delivery = envelope.delivery;
    CountAway(envelope.blueprint(), envelope.receiver);
    if (delivery.has_traveller() && !delivery.traveller().unparked()) ++node_.telemetry.in_transit;
    if (const proto::NewCharacter& made = delivery.new_character(); made.has_id_high()) {
      realm_.directory->Point({made.id_high(), made.id_low()}, envelope.receiver);
    }
  }

  void CountAway(const proto::Blueprint& blueprint, DungeonId where) {
    for (const proto::Object& object : blueprint.objects()) {
      realm_.directory->Point(IdOf(object), where);
    }
    node_.telemetry.objects += blueprint.objects_size();
  }

  absl::StatusOr<DungeonRunner*> Hold(std::unique_ptr<DungeonRunner> runner) {
    absl::StatusOr<DungeonRunner*> held = DungeonRunner::Hold(std::move(runner));
    if (held.ok()) return runners_.emplace_back(*held);
    return Unavailable(R"({}; threading = "pooled" needs fewer threads)", MessageOf(held.status()));
  }

  void Advance() {
    const std::lock_guard lock(progress_mutex_);
    if (progress_) progress_(++done_, total_);
  }

  Node& node_;
  RealmState& realm_;
  const int threads_;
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

absl::StatusOr<std::unique_ptr<RealmCore>> BootRealm(const RealmSetup& setup,
                                                     const SavedRealm& saved,
                                                     std::shared_ptr<const Catalog> catalog,
                                                     std::map<std::string, DungeonPlan> plans,
                                                     const BootProgress& progress) {
  for (const auto& [service, prototype] : catalog->logic().services) {
    const auto houses_it = [&](const proto::DungeonRecord* record) {
      return record->service() == service;
    };
    if (std::ranges::any_of(saved.Dungeons(), houses_it)) continue;
    if (!plans.emplace(DungeonOfService(service), PlanOfService(service, prototype)).second) {
      return Refused("the service {} needs the name of the dungeon {}", service,
                     DungeonOfService(service));
    }
  }
  uint32_t number = saved.realm().boot() + 1;
  RK_ASSIGN_OR_RETURN(const std::string secret, links::SavedSecret(saved));
  if (!secret.empty() || !catalog->logic().links.empty())
    number = std::max(number, links::LeastBootAt(setup.clock->Now() - setup.clock->UnixEpoch()));
  auto realm = std::make_unique<RealmCore>(setup, std::move(catalog), number,
                                           Duration(saved.realm().clock_us()));
  Boot boot(*realm, setup, saved, progress, plans.size());
  RK_RETURN_IF_ERROR(boot.Load());
  for (auto& [name, plan] : plans) RK_RETURN_IF_ERROR(boot.Prepare(name, std::move(plan)));
  RK_RETURN_IF_ERROR(boot.Launch());
  return realm;
}

}  // namespace realmkeep
