#include "realm/private_dungeons.h"

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "dungeon/events.h"
#include "realm/registrar.h"
#include "realm/runner.h"
#include "realm/store/saved_realm.h"

namespace realmkeep {
namespace {

using Record = proto::DungeonRecord;

void Ignore(const absl::Status& /*outcome*/) {}

}  // namespace

void PrivateDungeons::Hear(const Ticket& petition) {
  if (!registrar_.CheckOpen().ok()) return;
  const std::optional<Destination>& exit = petition->exit;
  const absl::Status status = exit ? Retire(petition, *exit) : Create(petition);
  if (!status.ok()) Answer(petition, status);
}

absl::Status PrivateDungeons::Create(const Ticket& petition) {
  const std::string& name = petition->dungeon;
  const auto done = [&realm = realm_, petition](const absl::Status& outcome) {
    realm.Notify([=](Registrar& self) { self.private_dungeons().Answer(petition, outcome); });
  };
  const auto& members = registrar_.members();
  if (const auto found = members.find(name); found != members.end()) {
    const Record& record = found->second.record;
    if (!record.is_private()) return Refused("{} is there already, and is not private", name);
    if (record.has_exit()) return Refused("{} is being retired", name);
    return registrar_.Start(name, done);
  }
  const auto is_private = [](const auto& member) { return member.second.record.is_private(); };
  if (std::cmp_greater_equal(std::ranges::count_if(members, is_private),
                             limits::kMaxPrivateDungeons)) {
    return Refused("the realm is at its limit of {} private dungeons", limits::kMaxPrivateDungeons);
  }
  return registrar_.Create(name, petition->from, done, /*is_private=*/true);
}

absl::Status PrivateDungeons::Retire(const Ticket& petition, const Destination& exit) {
  const std::string& name = petition->dungeon;
  RK_ASSIGN_OR_RETURN(const Registrar::Member* const member, registrar_.Subject(name));
  if (!member->record.is_private()) return Refused("{} is not private", name);
  const DungeonId id = IdOf(member->record);
  if (!member->record.has_exit()) {
    RK_ASSIGN_OR_RETURN(const Registrar::Member* const outside, registrar_.Subject(exit.dungeon));
    if (!outside->in_play() || outside->record.has_exit()) {
      return Refused("its exit, {}, is {}", exit.dungeon,
                     outside->record.has_exit() ? "being retired" : "stopped");
    }
    registrar_.Amend(name, [&](Record& record) { *record.mutable_exit() = ExitTo(exit); });
    retirements_[id].name = name;
    // The eviction reads the dungeon's build from the store.
    registrar_.WhenDurable([this, id] { Advance(id); });
  }
  retirements_.at(id).petitions.push_back(petition);
  return absl::OkStatus();
}

void PrivateDungeons::Resume() {
  for (const auto& [name, member] : registrar_.members()) {
    if (!member.record.has_exit()) continue;
    const DungeonId id = IdOf(member.record);
    retirements_[id].name = name;
    registrar_.WhenDurable([this, id] { Advance(id); });
  }
}

void PrivateDungeons::Advance(DungeonId id) {
  if (!registrar_.CheckOpen().ok()) return;
  const absl::Status status = Step(id, retirements_.at(id));
  if (absl::IsUnavailable(status)) {
    registrar_.After(Milliseconds(limits::kStoreRetryMs), [this, id] { Advance(id); });
  } else if (!status.ok()) {
    Conclude(id, status);
  }
}

// If it succeeds, it has seen to what comes next.
absl::Status PrivateDungeons::Step(DungeonId id, Retirement& retirement) {
  const std::string name = retirement.name;
  if (realm_.directory->Find(name) != id) {
    registrar_.WhenDurable([this, id] { Conclude(id, absl::OkStatus()); });
    return absl::OkStatus();
  }
  const Registrar::Member& member = registrar_.members().at(name);
  if (member.in_play()) return retirement.refusal.ok() ? Evict(id, name) : retirement.refusal;
  if (!member.stopping.empty()) {
    return registrar_.Stop(name, [this, id](const absl::Status&) { Advance(id); });
  }

  const absl::Status deleted = registrar_.Delete(name, /*force=*/false, Ignore);
  if (absl::IsFailedPrecondition(deleted)) {
    // It has visitors, who must either be sent away or be able to play on.
    if (retirement.evicted) retirement.refusal.Update(deleted);
    RK_RETURN_IF_ERROR(registrar_.Start(name, Ignore));
  } else {
    RK_RETURN_IF_ERROR(deleted);
  }
  retirement.evicted = false;
  return Step(id, retirement);
}

absl::Status PrivateDungeons::Evict(DungeonId id, const std::string& name) {
  RK_ASSIGN_OR_RETURN(const Registrar::Member* const member, registrar_.Subject(name));
  RK_ASSIGN_OR_RETURN(const proto::Build build, registrar_.BuildOf(*member));
  const auto on_refusal = [&realm = realm_, id](const absl::Status& why) {
    realm.Notify(
        [=](Registrar& self) { self.private_dungeons().retirements_.at(id).refusal = why; });
  };
  return registrar_.Stop(name,
                         std::make_unique<Eviction>(
                             Natives(id, build), DestinationOf(member->record.exit()), on_refusal),
                         [this, id](const absl::Status&) {
                           retirements_.at(id).evicted = true;
                           Advance(id);
                         });
}

void PrivateDungeons::Conclude(DungeonId id, const absl::Status& outcome) {
  const Retirement retirement = std::move(retirements_.extract(id).mapped());
  if (!outcome.ok()) {
    registrar_.Amend(retirement.name, [](Record& record) { record.clear_exit(); });
    Log(Severity::kWarning, "{}: stays, as it could not be retired: {}", retirement.name,
        MessageOf(outcome));
  }
  for (const Ticket& petition : retirement.petitions) Deliver(petition, outcome, 0);
}

void PrivateDungeons::Answer(const Ticket& petition, const absl::Status& outcome) {
  if (!outcome.ok()) {
    const char* verb = petition->exit ? "retired" : "created";
    refusals_.Report(petition->dungeon, fmt::format("was not {}: {}", verb, MessageOf(outcome)),
                     realm_.setup.clock->Now());
  }
  Deliver(petition, outcome, 0);
}

void PrivateDungeons::Deliver(const Ticket& petition, const absl::Status& outcome,
                              uint32_t misses) {
  const DungeonId where = realm_.directory->WhereToLook(petition->asker);
  const std::shared_ptr<Port> port = realm_.directory->PortOf(where);
  if (port == nullptr || !registrar_.CheckOpen().ok()) return;
  const auto posted = port->Post(MakeTask<DungeonRunner>([=](DungeonRunner& runner) {
    DungeonCore& dungeon = runner.dungeon();
    if (dungeon.table.Find(petition->asker) != kNoSlot) {
      runner.Activate([&] {
        dungeon.Find(petition->asker)
            .Send(DungeonAnswer{petition->dungeon, petition->exit.has_value(), outcome});
      });
    } else if (!runner.IsGone(petition->asker)) {
      runner.realm().Notify(
          [=](Registrar& self) { self.private_dungeons().Miss(petition, outcome, misses); });
    }
  }));
  if (posted != Mailbox::Posted::kAccepted) Miss(petition, outcome, misses);
}

void PrivateDungeons::Miss(const Ticket& petition, const absl::Status& outcome, uint32_t misses) {
  if (misses == limits::kMaxLetterMisses) return;
  const Milliseconds pause(std::min<int64_t>(int64_t{misses} * misses, limits::kMaxLetterRetryMs));
  registrar_.After(pause, [=, this] { Deliver(petition, outcome, misses + 1); });
}

}  // namespace realmkeep
