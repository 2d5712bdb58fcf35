#include "realm/control/life_cycle.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "base/log.h"
#include "base/text.h"
#include "dungeon/border/chronicle.h"
#include "dungeon/rules/spawn.h"
#include "dungeon/save/build_record.h"
#include "dungeon/save/object_codec.h"
#include "dungeon/schema/services.h"
#include "proto/fields.h"
#include "proto/serialized.h"
#include "realm/control/cluster.h"
#include "realm/store/saved_realm.h"
#include "task/parallel.h"

namespace realmkeep {
namespace {

std::function<void()> Succeed(Done done) {
  return [done = std::move(done)] { done(absl::OkStatus()); };
}

// The objects that the dungeon neither minted nor built.
absl::StatusOr<std::vector<ObjectId>> VisitorsOf(const Catalog& catalog, DungeonId dungeon,
                                                 const proto::Commit& saved) {
  RK_ASSIGN_OR_RETURN(const proto::Build build, ReadBuild(catalog, saved));
  const Natives natives(dungeon, build);
  std::vector<ObjectId> visitors;
  for (const proto::Object& object : saved.objects()) {
    if (!natives.Has(IdOf(object))) visitors.push_back(IdOf(object));
  }
  return visitors;
}

void AddAuthoredIds(const std::vector<ObjectSpec>& specs, std::vector<ObjectId>& ids) {
  for (const ObjectSpec& spec : specs) {
    if (spec.id) ids.push_back(spec.id);
    if (spec.contents) AddAuthoredIds(*spec.contents, ids);
  }
}

void TraceDeletion(const RegistrarParts& parts, const std::string& dungeon,
                   const proto::Commit& contents) {
  TraceEvent end{.kind = TraceEvent::kDeleted,
                 .cause = Cause::kAdmin,
                 .traced = TracedAmong(*parts.realm.catalog(), contents.objects())};
  parts.telemetry.traces.Push({parts.telemetry.UnixMs(parts.clock.Now()), dungeon, std::move(end)});
}

}  // namespace

absl::Status LifeCycle::CheckOpen() const {
  return closed_ ? Refused("the realm is shutting down") : absl::OkStatus();
}

absl::StatusOr<LifeCycle::Member*> LifeCycle::Subject(const std::string& name) {
  RK_RETURN_IF_ERROR(parts_.realm.roster.Find(name).status());
  RK_RETURN_IF_ERROR(parts_.journal.Health());
  return &members_.at(name);
}

absl::Status LifeCycle::Create(const std::string& name, const std::string& from, const Done& done,
                               bool is_private) {
  RK_RETURN_IF_ERROR(CheckDungeonName(name));
  if (members_.contains(name)) return Refused("there is a dungeon \"{}\" already", name);
  if (members_.size() >= limits::kMaxDungeons) {
    return Refused("the realm is at its limit of {} dungeons", limits::kMaxDungeons);
  }
  RK_RETURN_IF_ERROR(parts_.journal.Health());
  absl::StatusOr<DungeonPlan> read = ReadPlan(from.empty() ? name : from, is_private);
  if (from.empty() && absl::IsNotFound(read.status())) read = DungeonPlan();
  RK_ASSIGN_OR_RETURN(const DungeonPlan plan, std::move(read));

  RK_RETURN_IF_ERROR(Build(name, plan, is_private));
  parts_.journal.WhenDurable(Succeed(done));
  return absl::OkStatus();
}

void LifeCycle::CreateServices() {
  const std::shared_ptr<const Catalog> catalog = parts_.realm.catalog();
  for (const auto& [service, prototype] : catalog->logic().services) {
    const std::string name = DungeonOfService(service);
    if (members_.contains(name)) continue;
    const DungeonPlan plan = PlanOfService(service, prototype);
    absl::Status built = CheckPlan(*catalog, plan);
    if (built.ok()) built = Build(name, plan, /*is_private=*/false);
    if (!built.ok()) Log(Severity::kError, "{}: was not created: {}", name, MessageOf(built));
  }
}

absl::Status LifeCycle::Build(const std::string& name, const DungeonPlan& plan, bool is_private) {
  proto::RealmCommit creation = DraftCreation(name, plan);
  if (is_private) creation.mutable_dungeons(0)->set_is_private(true);
  RK_ASSIGN_OR_RETURN(HeldDungeon* const dungeon,
                      parts_.hold_dungeon(creation.dungeons(0), nullptr));
  dungeon->Build(plan, creation);
  EnrolRunning(creation.dungeons(0), *dungeon);
  Log(Severity::kInfo, "{}: created", name);
  dungeon->Release();
  return absl::OkStatus();
}

absl::Status LifeCycle::Found(std::map<std::string, DungeonPlan> plans,
                              const std::function<void(size_t, size_t)>& progress) {
  if (members_.size() + plans.size() > limits::kMaxDungeons)
    return Refused("the realm would be past its limit of {} dungeons", limits::kMaxDungeons);
  for (const auto& [name, plan] : plans) {
    RK_RETURN_IF_ERROR(CheckDungeonName(name));
    RK_RETURN_IF_ERROR(Within(name, CheckPlan(*parts_.realm.catalog(), plan)));
    if (members_.contains(name)) return Refused("there is a dungeon \"{}\" already", name);
  }

  struct Site {
    DungeonPlan* plan;
    proto::RealmCommit creation;
    HeldDungeon* dungeon = nullptr;
  };
  std::vector<Site> sites;
  for (auto& [name, plan] : plans) {
    Site& site = sites.emplace_back(Site{&plan, DraftCreation(name, plan)});
    RK_ASSIGN_OR_RETURN(site.dungeon, parts_.hold_dungeon(site.creation.dungeons(0), nullptr));
  }
  std::mutex mutex;
  size_t done = 0;
  RK_RETURN_IF_ERROR(ParallelFor(sites.size(), parts_.threads, [&](size_t i) {
    sites[i].dungeon->Build(std::exchange(*sites[i].plan, {}), sites[i].creation);
    const std::lock_guard lock(mutex);
    if (progress) progress(++done, sites.size());
    return absl::OkStatus();
  }));
  for (const Site& site : sites) EnrolRunning(site.creation.dungeons(0), *site.dungeon);
  for (const Site& site : sites) site.dungeon->Release();
  return absl::OkStatus();
}

absl::StatusOr<DungeonPlan> LifeCycle::ReadPlan(const std::string& file, bool is_private) const {
  if (!parts_.read_plan) return NotFound("this realm has no dungeon files");
  RK_ASSIGN_OR_RETURN(DungeonPlan plan, parts_.read_plan(parts_.realm, file));
  // Not as it is, or a missing prototype would pass for a missing file.
  if (const absl::Status sound = CheckPlan(*parts_.realm.catalog(), plan); !sound.ok()) {
    return Refused("{}", MessageOf(sound));
  }
  if (is_private && plan.title.empty()) plan.title = file;

  // A build skips an authored id that exists, and another node may have destroyed it.
  if (Cluster* const cluster = parts_.realm.cluster) {
    std::vector<ObjectId> ids;
    AddAuthoredIds(plan.specs, ids);
    RK_RETURN_IF_ERROR(cluster->Reread(ids));
  }
  return plan;
}

absl::Status LifeCycle::Start(const std::string& name, const Done& done) {
  RK_ASSIGN_OR_RETURN(Member* const member, Subject(name));
  if (!member->stopping.empty()) return Refused("{} is still stopping", name);
  if (member->port != nullptr) {
    parts_.journal.WhenDurable(Succeed(done));
    return absl::OkStatus();
  }
  proto::DungeonRecord record = member->record;
  record.set_state(proto::DungeonRecord::RUNNING);
  record.set_clock_lag_us((parts_.clock.Now() - parts_.realm_zero).count() -
                          record.clock_stopped_us());
  record.clear_clock_stopped_us();
  record.clear_objects();
  if (parts_.realm.cluster != nullptr) {
    StartAnywhere(record);
  } else {
    RK_RETURN_IF_ERROR(StartHere(record));
  }
  Log(Severity::kInfo, "{}: started", name);
  parts_.journal.WhenDurable(Succeed(done));
  return absl::OkStatus();
}

absl::Status LifeCycle::StartHere(const proto::DungeonRecord& record) {
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(parts_.store));
  RK_ASSIGN_OR_RETURN(const SavedDungeon commit, saved.Read(IdOf(record)));
  RK_ASSIGN_OR_RETURN(HeldDungeon* const dungeon, parts_.hold_dungeon(record, &*commit));
  Write(record);
  EnrolRunning(record, *dungeon);
  dungeon->Release();
  return absl::OkStatus();
}

// It has no owner, so Placement gives it one. Until then its Inputs wait in its ports.
void LifeCycle::StartAnywhere(const proto::DungeonRecord& record) {
  Write(record);
  const std::shared_ptr<Gauges> gauges = parts_.realm.roster.Find(record.name())->gauges;
  Enrol(record, parts_.realm.cluster->MakePort(record, gauges), gauges);
}

absl::Status LifeCycle::Stop(const std::string& name, const Done& done, proto::Input::Stop how) {
  RK_ASSIGN_OR_RETURN(Member* const member, Subject(name));
  if (member->port == nullptr && member->stopping.empty()) {
    done(absl::OkStatus());
    return absl::OkStatus();
  }
  if (member->stopping.empty() && parts_.realm.cluster != nullptr) {
    Amend(name, [](proto::DungeonRecord& record) { record.set_is_closing(true); });
    Close(*member, std::move(how));
  } else if (member->stopping.empty()) {
    proto::Input input;
    *input.mutable_stop() = std::move(how);
    AskToFinish(*member, std::move(input));
  }
  member->stopping.push_back(done);
  return absl::OkStatus();
}

void LifeCycle::Close(Member& member, proto::Input::Stop how) {
  member.port->Close();
  closer_.Close(member.port, std::move(how),
                [this, name = member.record.name()](const proto::InputResult& outcome) {
                  members_.at(name).record.set_objects(outcome.stopped().objects());
                  OnFinished(name, outcome);
                });
}

void LifeCycle::AskToFinish(const Member& member, proto::Input input) {
  const auto on_finished = [this, name = member.record.name()](const Reply::Result& result) {
    OnFinished(name, result.value());
  };
  member.port->PostReserved(
      MakeTask(Share(std::move(input)), {.on_applied = agenda_.Here(on_finished)}));
}

void LifeCycle::OnFinished(const std::string& name, const proto::InputResult& outcome) {
  Member& member = members_.at(name);
  RK_CHECK(member.port != nullptr && runners_ > 0);
  const std::shared_ptr<Port> port = std::exchange(member.port, nullptr);
  --runners_;
  if (outcome.has_stopped()) {
    member.eviction_failure = StatusOf(outcome.stopped().eviction_failure());
    member.record.set_state(proto::DungeonRecord::STOPPED);
    member.record.set_clock_stopped_us(outcome.stopped().at_us());
    member.record.clear_clock_lag_us();
    member.record.clear_is_closing();
    parts_.realm.directory->RemovePort(IdOf(member.record));
    // In a cluster, so that what still waits there is refused.
    port->strand().Wake();
    Write(member.record);
    // Start and Delete read the store, so they must wait until it has all of this.
    agenda_.WhenDurable([this, name] {
      Member& stopped = members_.at(name);
      EnrolStopped(stopped.record, stopped.record.has_objects()
                                       ? stopped.record.objects()
                                       : parts_.realm.roster.Find(name)->gauges->objects.load());
      Log(Severity::kInfo, "{}: stopped", name);
      for (const Done& done : std::exchange(stopped.stopping, {})) done(absl::OkStatus());
    });
  } else {
    for (const Done& done : std::exchange(member.stopping, {})) done(CheckOpen());
  }
  FinishShutdown();
}

absl::Status LifeCycle::Delete(const std::string& name, bool force, const Done& done) {
  RK_ASSIGN_OR_RETURN(Member* const member, Subject(name));
  if (member->port != nullptr || !member->stopping.empty()) {
    return Refused("{} is running; stop it first", name);
  }
  const DungeonId id = IdOf(member->record);
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(parts_.store));
  RK_ASSIGN_OR_RETURN(const SavedDungeon commit, saved.Read(id));
  std::vector<ObjectId> visitors;
  if (!force) {
    RK_ASSIGN_OR_RETURN(visitors, VisitorsOf(*parts_.realm.catalog(), id, *commit));
  }
  if (!visitors.empty()) {
    return Refused(
        "{} holds {} object{} born elsewhere, such as {}; move them out, or use --force to "
        "destroy them too",
        name, visitors.size(), visitors.size() == 1 ? "" : "s", visitors.front().ToString());
  }

  proto::DungeonRecord record = std::move(member->record);
  record.set_state(proto::DungeonRecord::DELETED);
  members_.erase(name);
  post_.Forget(id);
  parts_.realm.roster.Erase(name);
  parts_.realm.directory->RemoveName(name);
  parts_.telemetry.objects -= commit->objects_size();
  for (const proto::Object& object : commit->objects()) {
    if (IdOf(object).birthplace() != id) parts_.directory->BeginErasing(IdOf(object));
  }
  Write(record);
  for (const proto::Object& object : commit->objects()) {
    if (IdOf(object).birthplace() != id) parts_.realm.directory->Forget(IdOf(object), id);
  }
  if (parts_.telemetry.keeps_traces) TraceDeletion(parts_, name, *commit);
  Log(Severity::kInfo, "{}: deleted, with {} objects", name, commit->objects_size());
  parts_.journal.WhenDurable(Succeed(done));
  return absl::OkStatus();
}

size_t LifeCycle::PostToAll(const SharedInput& input, const Reply& reply) const {
  size_t count = 0;
  for (const auto& [name, member] : members_) {
    if (closed_ || !member.in_play()) continue;
    member.port->PostReserved(MakeTask(input, reply));
    ++count;
  }
  return count;
}

absl::Status LifeCycle::Save(const Done& done) {
  const auto waiting = std::make_shared<std::atomic<size_t>>(1);
  const auto one_done = [waiting, done] {
    if (--*waiting == 0) done(absl::OkStatus());
  };
  proto::Input input;
  input.mutable_save();
  const SharedInput save = Share(std::move(input));
  for (auto& [name, member] : members_) {
    if (!member.stopping.empty()) {
      ++*waiting;
      member.stopping.emplace_back([one_done](const absl::Status&) { one_done(); });
    } else if (member.port != nullptr) {
      ++*waiting;
      member.port->PostReserved(MakeTask(
          save,
          {.on_durable = one_done, .on_lost = [one_done](const absl::Status&) { one_done(); }}));
    }
  }
  parts_.journal.WhenDurable(one_done);
  return absl::OkStatus();
}

void LifeCycle::Shutdown(const Done& done) {
  shutting_down_.push_back(done);
  if (!std::exchange(closed_, true)) {
    for (const auto& [name, member] : members_) {
      if (member.port == nullptr) continue;
      proto::Input input;
      input.mutable_quit();
      AskToFinish(member, std::move(input));
    }
  }
  FinishShutdown();
}

void LifeCycle::FinishShutdown() {
  if (runners_ > 0) return;
  for (Done& done : std::exchange(shutting_down_, {})) {
    parts_.journal.WhenDurable(Succeed(std::move(done)));
  }
}

proto::RealmCommit LifeCycle::DraftCreation(const std::string& name, const DungeonPlan& plan) {
  proto::RealmCommit creation;
  creation.set_last_dungeon_id(++last_dungeon_id_);
  proto::DungeonRecord& record = *creation.add_dungeons();
  record.set_id(last_dungeon_id_);
  record.set_name(name);
  if (!plan.source.name.empty()) SetSource(plan.source, record);
  if (!plan.service.empty()) record.set_service(plan.service);
  return creation;
}

void LifeCycle::EnrolStopped(const proto::DungeonRecord& record, size_t objects) {
  members_[record.name()].record = record;
  auto gauges = std::make_shared<Gauges>();
  gauges->objects = objects;
  parts_.realm.roster.Put({record.name(), IdOf(record), nullptr, std::move(gauges),
                           std::make_shared<proto::DungeonRecord>(record)});
  parts_.realm.directory->AddName(record.name(), IdOf(record));
}

void LifeCycle::EnrolRunning(const proto::DungeonRecord& record, const HeldDungeon& dungeon) {
  Enrol(record, dungeon.port(), dungeon.gauges());
  // A backup of a cluster may have caught it on its way to a stop, which is then forgotten.
  if (record.is_closing()) members_.at(record.name()).record.clear_is_closing();
}

void LifeCycle::Enrol(const proto::DungeonRecord& record, std::shared_ptr<Port> port,
                      std::shared_ptr<Gauges> gauges) {
  ++runners_;
  members_[record.name()] = {.record = record, .port = port};
  parts_.realm.roster.Put({record.name(), IdOf(record), port, std::move(gauges),
                           std::make_shared<proto::DungeonRecord>(record)});
  parts_.realm.directory->AddPort(std::move(port));
  parts_.realm.directory->AddName(record.name(), IdOf(record));
}

void LifeCycle::EnrolRoster() {
  for (const Roster::Entry& dungeon : parts_.realm.roster.All()) {
    Member& member = members_[dungeon.name] = {.record = *dungeon.record, .port = dungeon.port};
    if (member.port == nullptr) continue;
    ++runners_;
    if (!member.record.is_closing()) continue;
    member.stopping.emplace_back([](const absl::Status&) {});
    Close(member, {});
  }
}

void LifeCycle::Amend(const std::string& name,
                      const std::function<void(proto::DungeonRecord&)>& change) {
  proto::DungeonRecord& record = members_.at(name).record;
  change(record);
  Write(record);
  Roster::Entry entry = *parts_.realm.roster.Find(name);
  entry.record = std::make_shared<proto::DungeonRecord>(record);
  parts_.realm.roster.Put(std::move(entry));
}

absl::StatusOr<proto::Build> LifeCycle::BuildOf(const Member& member) const {
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(parts_.store));
  RK_ASSIGN_OR_RETURN(const SavedDungeon commit, saved.Read(IdOf(member.record)));
  return ReadBuild(*parts_.realm.catalog(), *commit);
}

void LifeCycle::Write(const proto::DungeonRecord& record) {
  proto::RealmCommit commit;
  *commit.add_dungeons() = record;
  Journal::Entry entry{.realm_commit = Serialized(commit)};
  if (record.state() == proto::DungeonRecord::DELETED) {
    entry.dungeon = IdOf(record);
    entry.last = true;
    entry.rows = parts_.directory->TakeRows();
  }
  parts_.journal.Append(std::move(entry));
}

}  // namespace realmkeep
