#include "realm/registrar.h"

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "base/text.h"
#include "dungeon/build_record.h"
#include "dungeon/chronicle.h"
#include "dungeon/events.h"
#include "dungeon/object_codec.h"
#include "dungeon/spawn.h"
#include "realm/runner.h"
#include "realm/store/saved_realm.h"

namespace realmkeep {
namespace {

using Record = proto::DungeonRecord;

std::function<void()> Succeed(Realm::Done done) {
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

void TraceDeletion(RealmCore& realm, const std::string& dungeon, const proto::Commit& contents) {
  const std::shared_ptr<const Catalog> catalog = realm.catalog();
  Happening end{.kind = Happening::kDeleted, .cause = Cause::kAdmin};
  for (const proto::Object& saved : contents.objects()) {
    const absl::StatusOr<NewObject> object = DecodeObject(*catalog, saved, {});
    if (!object.ok()) continue;
    const bool is_traced = object->own != nullptr
                               ? IsTraced(object->id, object->own->properties)
                               : IsTraced(object->id, (*catalog)[object->prototype].properties);
    if (is_traced) end.traced.push_back(object->id);
  }
  realm.telemetry.traces.Push({realm.UnixMs(realm.setup.clock->Now()), dungeon, std::move(end)});
}

}  // namespace

Time Registrar::RunTurn() {
  const Clock& clock = *realm_.setup.clock;
  const auto next_due = [this] { return postponed_.empty() ? kNever : postponed_.begin()->first; };
  if (next_due() <= clock.Now()) postponed_.extract(postponed_.begin()).mapped()();
  const std::unique_ptr<Task> task = realm_.registrar->Take();
  if (task == nullptr) return next_due();
  task->Run(*this);
  return clock.Now();
}

void Registrar::WhenDurable(std::function<void()> work) {
  realm_.journal.WhenDurable([&realm = realm_, work = std::move(work)] {
    realm.Notify([work](Registrar& /*self*/) { work(); });
  });
}

void Registrar::After(Duration pause, std::function<void()> work) {
  postponed_.emplace(realm_.setup.clock->Now() + pause, std::move(work));
}

absl::Status Registrar::CheckOpen() const {
  return closed_ ? Refused("the realm is shutting down") : absl::OkStatus();
}

absl::StatusOr<Registrar::Member*> Registrar::Subject(const std::string& name) {
  RK_RETURN_IF_ERROR(realm_.roster.Find(name).status());
  RK_RETURN_IF_ERROR(realm_.journal.Health());
  return &members_.at(name);
}

absl::Status Registrar::Create(const std::string& name, const std::string& from, const Done& done,
                               bool is_private) {
  RK_RETURN_IF_ERROR(CheckDungeonName(name));
  if (members_.contains(name)) return Refused("there is a dungeon \"{}\" already", name);
  if (members_.size() >= limits::kMaxDungeons) {
    return Refused("the realm is at its limit of {} dungeons", limits::kMaxDungeons);
  }
  RK_RETURN_IF_ERROR(realm_.journal.Health());
  absl::StatusOr<DungeonPlan> read = ReadPlan(from.empty() ? name : from);
  if (from.empty() && absl::IsNotFound(read.status())) read = DungeonPlan();
  RK_ASSIGN_OR_RETURN(const DungeonPlan plan, std::move(read));

  proto::RealmCommit creation = DraftCreation(name, plan.source);
  if (is_private) creation.mutable_dungeons(0)->set_is_private(true);
  RK_ASSIGN_OR_RETURN(
      DungeonRunner* const runner,
      DungeonRunner::Seat(std::make_unique<DungeonRunner>(realm_, creation.dungeons(0))));
  runner->Build(plan, creation);
  EnrolRunning(creation.dungeons(0), *runner);
  Log(Severity::kInfo, "{}: created", name);
  runner->Release();
  realm_.journal.WhenDurable(Succeed(done));
  return absl::OkStatus();
}

absl::StatusOr<DungeonPlan> Registrar::ReadPlan(const std::string& file) const {
  if (!realm_.setup.read_plan) return NotFound("this realm has no dungeon files");
  RK_ASSIGN_OR_RETURN(DungeonPlan plan, realm_.setup.read_plan(realm_, file));
  // Not as it is, or a missing prototype would pass for a missing file.
  if (const absl::Status sound = CheckPlan(*realm_.catalog(), plan); !sound.ok()) {
    return Refused("{}", MessageOf(sound));
  }
  return plan;
}

absl::Status Registrar::Start(const std::string& name, const Done& done) {
  RK_ASSIGN_OR_RETURN(Member* const member, Subject(name));
  if (!member->stopping.empty()) return Refused("{} is still stopping", name);
  if (member->port != nullptr) {
    realm_.journal.WhenDurable(Succeed(done));
    return absl::OkStatus();
  }
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(*realm_.setup.store));
  RK_ASSIGN_OR_RETURN(const SavedDungeon commit, saved.Read(IdOf(member->record)));

  Record record = member->record;
  record.set_state(Record::RUNNING);
  record.set_clock_lag_us(RealmClock().count() - record.clock_stopped_us());
  record.clear_clock_stopped_us();
  auto loaded = std::make_unique<DungeonRunner>(realm_, record);
  RK_RETURN_IF_ERROR(loaded->Load(*commit));
  RK_ASSIGN_OR_RETURN(DungeonRunner* const runner, DungeonRunner::Seat(std::move(loaded)));
  Write(record, nullptr);
  EnrolRunning(record, *runner);
  Log(Severity::kInfo, "{}: started", name);
  runner->Release();
  realm_.journal.WhenDurable(Succeed(done));
  return absl::OkStatus();
}

absl::Status Registrar::Stop(const std::string& name, const Done& done) {
  return Stop(name, nullptr, done);
}

absl::Status Registrar::Stop(const std::string& name, std::unique_ptr<Eviction> eviction,
                             const Done& done) {
  RK_ASSIGN_OR_RETURN(Member* const member, Subject(name));
  if (member->port == nullptr && member->stopping.empty()) {
    done(absl::OkStatus());
    return absl::OkStatus();
  }
  if (member->stopping.empty()) {
    member->port->PostReserved(
        MakeTask<DungeonRunner>([eviction = std::move(eviction)](DungeonRunner& runner) mutable {
          runner.Stop(std::move(eviction));
        }));
  }
  member->stopping.push_back(done);
  return absl::OkStatus();
}

void Registrar::OnFinished(const std::string& name, std::optional<Duration> stopped_at) {
  Member& member = members_.at(name);
  member.port.reset();
  --runners_;
  if (stopped_at) {
    member.record.set_state(Record::STOPPED);
    member.record.set_clock_stopped_us(stopped_at->count());
    member.record.clear_clock_lag_us();
    realm_.directory->RemovePort(IdOf(member.record));
    // Start and Delete read the store, so they must wait until it has all of this.
    Write(member.record, [&realm = realm_, name] {
      realm.Notify([name](Registrar& self) {
        Member& stopped = self.members_.at(name);
        self.EnrolStopped(stopped.record, self.realm_.roster.Find(name)->gauges->objects);
        Log(Severity::kInfo, "{}: stopped", name);
        for (const Done& done : std::exchange(stopped.stopping, {})) done(absl::OkStatus());
      });
    });
  } else {
    for (const Done& done : std::exchange(member.stopping, {})) done(CheckOpen());
  }
  FinishShutdown();
}

absl::Status Registrar::Delete(const std::string& name, bool force, const Done& done) {
  RK_ASSIGN_OR_RETURN(Member* const member, Subject(name));
  if (member->port != nullptr || !member->stopping.empty()) {
    return Refused("{} is running; stop it first", name);
  }
  const DungeonId id = IdOf(member->record);
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(*realm_.setup.store));
  RK_ASSIGN_OR_RETURN(const SavedDungeon commit, saved.Read(id));
  std::vector<ObjectId> visitors;
  if (!force) {
    RK_ASSIGN_OR_RETURN(visitors, VisitorsOf(*realm_.catalog(), id, *commit));
  }
  if (!visitors.empty()) {
    return Refused(
        "{} holds {} object{} born elsewhere, such as {}; move them out, or use --force to "
        "destroy them too",
        name, visitors.size(), visitors.size() == 1 ? "" : "s", visitors.front().ToString());
  }

  Record record = std::move(member->record);
  record.set_state(Record::DELETED);
  members_.erase(name);
  realm_.roster.Erase(name);
  realm_.directory->RemoveName(name);
  realm_.objects -= commit->objects_size();
  Write(record, nullptr);
  for (const proto::Object& object : commit->objects()) {
    if (IdOf(object).birthplace() != id) realm_.directory->Forget(IdOf(object), id);
  }
  if (realm_.setup.keeps_traces) TraceDeletion(realm_, name, *commit);
  Log(Severity::kInfo, "{}: deleted, with {} objects", name, commit->objects_size());
  realm_.journal.WhenDurable(Succeed(done));
  return absl::OkStatus();
}

void Registrar::Spread(const std::shared_ptr<const Mail>& broadcast) {
  for (const auto& [name, member] : members_) {
    if (closed_ || !member.in_play()) continue;
    member.port->PostReserved(MakeTask<DungeonRunner>([broadcast](DungeonRunner& runner) {
      runner.Activate([&] {
        runner.dungeon().dispatcher.Tell(Broadcast{broadcast->topic, broadcast->body}, {});
      });
    }));
  }
}

void Registrar::Keep(const proto::Record& record) {
  if (record.kind() == proto::Record::PARKED) parked_[record.key()] = record;
}

absl::Status Registrar::Unpark(ObjectId object, const Destination& to, const Done& done) {
  RK_ASSIGN_OR_RETURN(Member* const member, Subject(to.dungeon));
  if (!member->in_play()) return Refused("{} is stopped", to.dungeon);
  const auto parked = parked_.extract(object.ToString());
  if (parked.empty()) return NotFound("{} is not parked", object.ToString());
  proto::Blueprint blueprint;
  RK_CHECK(blueprint.ParseFromString(parked.mapped().value()));
  // This is ahead of any Stop in the same mailbox, so it will run.
  member->port->PostReserved(MakeTask<DungeonRunner>(
      [object, blueprint = std::move(blueprint), to, done](DungeonRunner& runner) {
        runner.Unpark(object, blueprint, to);
        runner.WhenDurable(Succeed(done));
      }));
  return absl::OkStatus();
}

absl::Status Registrar::Recall(ObjectId object, const Destination& fallback, const Done& done) {
  const auto parked = parked_.find(object.ToString());
  // Its record may be on its way here.
  if (parked == parked_.end()) return Unavailable("{} is not parked by itself", object.ToString());
  const Destination from = DestinationOf(parked->second.parked_from());
  const auto member = members_.find(from.dungeon);
  const bool is_open = member != members_.end() && member->second.in_play();
  return Unpark(object, is_open ? from : fallback, done);
}

absl::Status Registrar::Save(const Done& done) {
  const auto waiting = std::make_shared<std::atomic<size_t>>(1);
  const auto one_done = [waiting, done] {
    if (--*waiting == 0) done(absl::OkStatus());
  };
  for (auto& [name, member] : members_) {
    if (!member.stopping.empty()) {
      ++*waiting;
      member.stopping.emplace_back([one_done](const absl::Status&) { one_done(); });
    } else if (member.port != nullptr) {
      ++*waiting;
      member.port->PostReserved(MakeTask<DungeonRunner>(
          [one_done](DungeonRunner& runner) { runner.WhenDurable(one_done); }));
    }
  }
  realm_.journal.WhenDurable(one_done);
  return absl::OkStatus();
}

void Registrar::Shutdown(const Done& done) {
  shutting_down_.push_back(done);
  if (!std::exchange(closed_, true)) {
    for (const auto& [name, member] : members_) {
      if (member.port == nullptr) continue;
      member.port->PostReserved(
          MakeTask<DungeonRunner>([](DungeonRunner& runner) { runner.Quit(); }));
    }
  }
  FinishShutdown();
}

void Registrar::FinishShutdown() {
  if (runners_ > 0) return;
  for (Done& done : std::exchange(shutting_down_, {})) {
    realm_.journal.WhenDurable(Succeed(std::move(done)));
  }
}

proto::RealmCommit Registrar::DraftCreation(const std::string& name, const PlanSource& source) {
  proto::RealmCommit creation;
  creation.set_last_dungeon_id(++last_dungeon_id_);
  Record& record = *creation.add_dungeons();
  record.set_id(last_dungeon_id_);
  record.set_name(name);
  if (!source.name.empty()) SetSource(source, record);
  return creation;
}

void Registrar::EnrolStopped(const Record& record, size_t objects) {
  members_[record.name()].record = record;
  auto gauges = std::make_shared<Gauges>();
  gauges->objects = objects;
  realm_.roster.Put(
      {record.name(), IdOf(record), nullptr, std::move(gauges), std::make_shared<Record>(record)});
  realm_.directory->AddName(record.name(), IdOf(record));
}

void Registrar::EnrolRunning(const Record& record, DungeonRunner& runner) {
  ++runners_;
  members_[record.name()] = {.record = record, .port = runner.port()};
  realm_.roster.Put({record.name(), IdOf(record), runner.port(), runner.gauges(),
                     std::make_shared<Record>(record)});
  realm_.directory->AddPort(runner.port());
  realm_.directory->AddName(record.name(), IdOf(record));
}

void Registrar::Amend(const std::string& name, const std::function<void(Record&)>& change) {
  Record& record = members_.at(name).record;
  change(record);
  Write(record, nullptr);
  Roster::Entry entry = *realm_.roster.Find(name);
  entry.record = std::make_shared<Record>(record);
  realm_.roster.Put(std::move(entry));
}

absl::StatusOr<proto::Build> Registrar::BuildOf(const Member& member) const {
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(*realm_.setup.store));
  RK_ASSIGN_OR_RETURN(const SavedDungeon commit, saved.Read(IdOf(member.record)));
  return ReadBuild(*realm_.catalog(), *commit);
}

void Registrar::Write(const Record& record, std::function<void()> on_durable) {
  proto::RealmCommit commit;
  *commit.add_dungeons() = record;
  Journal::Entry entry{.realm_commit = commit.SerializeAsString()};
  if (on_durable) entry.on_durable.push_back(std::move(on_durable));
  realm_.journal.Append(std::move(entry));
}

}  // namespace realmkeep
