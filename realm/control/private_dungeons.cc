#include "realm/control/private_dungeons.h"

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "proto/fields.h"
#include "realm/store/saved_realm.h"

namespace realmkeep {
namespace {

const proto::Input::PrivateDungeonRequest& TermsOf(const PrivateDungeons::Ticket& request) {
  return request->private_dungeon_request();
}

constexpr uint32_t kMostDoubts = 12;

void Ignore(const absl::Status& /*outcome*/) {}

}  // namespace

void PrivateDungeons::Hear(const Ticket& request) {
  if (!life_cycle_.CheckOpen().ok()) return;
  const absl::Status status = TermsOf(request).has_exit()
                                  ? Retire(request, DestinationOf(TermsOf(request).exit()))
                                  : Create(request);
  if (!status.ok()) Answer(request, status);
}

absl::Status PrivateDungeons::Create(const Ticket& request) {
  const std::string& name = TermsOf(request).dungeon();
  const Done done =
      agenda_.Here([this, request](const absl::Status& outcome) { Answer(request, outcome); });
  const auto& members = life_cycle_.members();
  if (const auto found = members.find(name); found != members.end()) {
    const proto::DungeonRecord& record = found->second.record;
    if (!record.is_private()) return Refused("{} is there already, and is not private", name);
    if (record.has_exit()) return Refused("{} is being retired", name);
    return life_cycle_.Start(name, done);
  }
  const auto is_private = [](const auto& member) { return member.second.record.is_private(); };
  if (std::cmp_greater_equal(std::ranges::count_if(members, is_private),
                             limits::kMaxPrivateDungeons)) {
    return Refused("the realm is at its limit of {} private dungeons", limits::kMaxPrivateDungeons);
  }
  if (!parts_.memory.HasRoomFor(0))
    return Refused("the realm has used up its memory budget, limits.memory_mb");
  return life_cycle_.Create(name, TermsOf(request).from(), done, /*is_private=*/true);
}

absl::Status PrivateDungeons::Retire(const Ticket& request, const Destination& exit) {
  const std::string& name = TermsOf(request).dungeon();
  RK_ASSIGN_OR_RETURN(const LifeCycle::Member* const member, life_cycle_.Subject(name));
  if (!member->record.is_private()) return Refused("{} is not private", name);
  const DungeonId id = IdOf(member->record);
  if (!member->record.has_exit()) {
    RK_ASSIGN_OR_RETURN(const LifeCycle::Member* const outside, life_cycle_.Subject(exit.dungeon));
    if (!outside->in_play() || outside->record.has_exit()) {
      return Refused("its exit, {}, is {}", exit.dungeon,
                     outside->record.has_exit() ? "being retired" : "stopped");
    }
    life_cycle_.Amend(name,
                      [&](proto::DungeonRecord& record) { *record.mutable_exit() = ExitTo(exit); });
    retirements_[id].name = name;
    // The eviction reads the dungeon's build from the store.
    agenda_.WhenDurable([this, id] { Advance(id); });
  }
  retirements_.at(id).requests.push_back(request);
  return absl::OkStatus();
}

void PrivateDungeons::Resume() {
  for (const auto& [name, member] : life_cycle_.members()) {
    if (!member.record.has_exit()) continue;
    const DungeonId id = IdOf(member.record);
    retirements_[id].name = name;
    agenda_.WhenDurable([this, id] { Advance(id); });
  }
}

void PrivateDungeons::Advance(DungeonId id) {
  if (!life_cycle_.CheckOpen().ok()) return;
  const absl::Status status = Step(id, retirements_.at(id));
  if (absl::IsUnavailable(status)) {
    agenda_.After(Milliseconds(limits::kStoreRetryMs), [this, id] { Advance(id); });
  } else if (!status.ok()) {
    Conclude(id, status);
  }
}

// If it succeeds, it has seen to what comes next.
absl::Status PrivateDungeons::Step(DungeonId id, Retirement& retirement) {
  const std::string name = retirement.name;
  if (parts_.realm.directory->Find(name) != id) {
    agenda_.WhenDurable([this, id] { Conclude(id, absl::OkStatus()); });
    return absl::OkStatus();
  }
  const LifeCycle::Member& member = life_cycle_.members().at(name);
  if (member.in_play()) return retirement.refusal.ok() ? Evict(id, name) : retirement.refusal;
  if (!member.stopping.empty()) {
    return life_cycle_.Stop(name, [this, id](const absl::Status&) { Advance(id); });
  }

  const absl::Status deleted = life_cycle_.Delete(name, /*force=*/false, Ignore);
  if (absl::IsFailedPrecondition(deleted)) {
    // It has visitors, who must either be sent away or be able to play on.
    if (retirement.evicted) retirement.refusal.Update(deleted);
    RK_RETURN_IF_ERROR(life_cycle_.Start(name, Ignore));
  } else {
    RK_RETURN_IF_ERROR(deleted);
  }
  retirement.evicted = false;
  return Step(id, retirement);
}

absl::Status PrivateDungeons::Evict(DungeonId id, const std::string& name) {
  RK_ASSIGN_OR_RETURN(const LifeCycle::Member* const member, life_cycle_.Subject(name));
  proto::Input::Stop how;
  RK_ASSIGN_OR_RETURN(*how.mutable_built(), life_cycle_.BuildOf(*member));
  *how.mutable_exit() = member->record.exit();
  const auto on_stopped = [this, id, name](const absl::Status&) {
    Retirement& retirement = retirements_.at(id);
    retirement.evicted = true;
    retirement.refusal.Update(life_cycle_.members().at(name).eviction_failure);
    Advance(id);
  };
  return life_cycle_.Stop(name, on_stopped, std::move(how));
}

void PrivateDungeons::Conclude(DungeonId id, const absl::Status& outcome) {
  const Retirement retirement = std::move(retirements_.extract(id).mapped());
  if (!outcome.ok()) {
    life_cycle_.Amend(retirement.name, [](proto::DungeonRecord& record) { record.clear_exit(); });
    Log(Severity::kWarning, "{}: stays, as it could not be retired: {}", retirement.name,
        MessageOf(outcome));
  }
  for (const Ticket& request : retirement.requests) Deliver(request, outcome);
}

void PrivateDungeons::Answer(const Ticket& request, const absl::Status& outcome) {
  if (!outcome.ok()) {
    const char* verb = TermsOf(request).has_exit() ? "retired" : "created";
    refusals_.Report(TermsOf(request).dungeon(),
                     fmt::format("was not {}: {}", verb, MessageOf(outcome)), parts_.clock.Now());
  }
  Deliver(request, outcome);
}

void PrivateDungeons::Deliver(const Ticket& request, const absl::Status& outcome, Search search) {
  if (!life_cycle_.CheckOpen().ok()) return;
  proto::Input input;
  *input.mutable_about() = TermsOf(request).asker();
  proto::Input::PrivateDungeonAnswer& answer = *input.mutable_private_dungeon_answer();
  answer.set_dungeon(TermsOf(request).dungeon());
  answer.set_is_retirement(TermsOf(request).has_exit());
  SetFailure(outcome, *answer.mutable_failure());

  const auto on_result = [=, this](const Reply::Result& result) {
    const ObjectId asker = IdOf(TermsOf(request).asker());
    const Directory& directory = *parts_.realm.directory;
    // A cache may have led to a dungeon that is stopped, or to none.
    const bool may_be_misled = absl::IsFailedPrecondition(result.status()) &&
                               parts_.realm.cluster != nullptr && search.misses() < kMostDoubts;
    if (!IsMiss(result.status()) && !absl::IsUnavailable(result.status()) && !may_be_misled) return;
    directory.Refresh(asker);
    Search next = search;
    if (const std::optional<Duration> pause = next.OnMiss()) {
      agenda_.After(*pause, [=, this] { Deliver(request, outcome, next); });
    }
  };
  const DungeonId where = parts_.realm.directory->WhereToLook(IdOf(input.about()));
  const absl::Status posted =
      parts_.realm.Post(where, Share(std::move(input)), {.on_applied = agenda_.Here(on_result)});
  if (!posted.ok()) on_result(posted);
}

}  // namespace realmkeep
