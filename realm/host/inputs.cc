#include "realm/host/inputs.h"

#include <utility>

#include "base/phrasebook.h"
#include "dungeon/objects/traits.h"
#include "dungeon/rules/stalled_timers.h"
#include "dungeon/save/commit.h"
#include "dungeon/save/swap_catalog.h"
#include "proto/fields.h"
#include "realm/control/rebuild_summary.h"
#include "realm/host/activations.h"
#include "realm/store/saved_realm.h"

namespace realmkeep {

void Inputs::Apply(const proto::Input& input, Reply reply) {
  // Its sender may have heard of a reload first.
  FollowReloads();
  if (input.has_stop() && node_.is_in_cluster()) return AskedToClose(input, std::move(reply));
  if (input.has_stop() || input.has_quit()) return BeginEnding(input, std::move(reply));
  if (input.has_record()) return probes_.Record(input.record(), std::move(reply));
  if (input.has_profile()) return probes_.Profile(input.profile(), std::move(reply));
  Reply::Result result = Perform(input);
  const bool succeeded = result.ok();
  if (reply.on_applied) reply.on_applied(std::move(result));
  if (!succeeded || !reply.on_durable) return;
  // Or a reload would cost a commit in each of thousands of idle dungeons.
  if (input.has_reload() && committer_.NextDue() == kNever) return reply.on_durable();
  committer_.WhenDurable(std::move(reply.on_durable));
}

Reply::Result Inputs::Perform(const proto::Input& input) {
  DungeonCore& core = dungeon_.core;
  const ObjectId about = IdOf(input.about());
  if (input.has_about()) RK_RETURN_IF_ERROR(StatusOf(border_.WhereIs(about), about));
  switch (input.kind_case()) {
    case proto::Input::kConsignment:
      post_.Take(input.consignment(), [this](DungeonId sender, std::string_view payload) {
        border_.Receive(sender, payload);
      });
      break;
    case proto::Input::kPostAnswer:
      post_.Take(input.post_answer());
      break;
    case proto::Input::kPlayer:
      seats_.Apply(input.player());
      // The lobby learns that a character is no more from the directory, so only after a commit.
      if (input.player().has_seat_request() &&
          border_.WhereIs(IdOf(input.player().character())) == Whereabouts::kGone) {
        committer_.WhenDurable([] {});
      }
      break;
    case proto::Input::kAdminVerb:
      return RunAdminVerb(input);
    case proto::Input::kBridgeCall:
      return CallBridgeFunction(input.bridge_call());
    case proto::Input::kBroadcast:
      ActivateFor(input, [&] { HearBroadcast(core, input); });
      break;
    case proto::Input::kPrivateDungeonAnswer:
      ActivateFor(input, [&] { HearPrivateDungeonAnswer(core, input); });
      break;
    case proto::Input::kMeasureRoom: {
      proto::InputResult outcome;
      outcome.set_room(dungeon_.port->full() ? 0 : RoomIn(core.table, core.table.Find(about)));
      return outcome;
    }
    case proto::Input::kInspection:
      return Inspect(input);
    case proto::Input::kSurrender:
      return Surrender(input);
    case proto::Input::kRebuild:
      return Rebuild(input);
    case proto::Input::kHandOver:
      return HandOver(input.hand_over());
    case proto::Input::kReload:
    case proto::Input::kSave:
      // Apply does all that these ask.
      break;
    case proto::Input::kStop:
    case proto::Input::kQuit:
    case proto::Input::kRecord:
    case proto::Input::kProfile:
    case proto::Input::kPrivateDungeonRequest:
    case proto::Input::kPetition:
      FailCheck("a dungeon performs no such Input", __FILE__, __LINE__);
    case proto::Input::KIND_NOT_SET:
      return Refused("{} runs on a node of an older release, which cannot do this", core.name());
  }
  return proto::InputResult();
}

void Inputs::FollowReloads() {
  if (edition_->next() == nullptr) return;
  while (std::shared_ptr<const Edition> next = edition_->next()) edition_ = std::move(next);
  seats_.Clear();
  SwapCatalog(dungeon_.core, edition_->catalog);
  if (dungeon_.recorder != nullptr) dungeon_.recorder->AfterReload(dungeon_.clock.Read());
  CatchUp();
  if (dungeon_.core.timers.stalled_count() > 0) {
    dungeon_.Activate([this] { ResumeTimers(dungeon_.core); },
                      [](proto::Trigger& trigger) { trigger.mutable_resume_timers(); });
  }
}

void Inputs::CatchUp() {
  if (IsBehindCatalog(dungeon_.core)) {
    dungeon_.Activate([this] { CatchUpWithCatalog(dungeon_.core); },
                      [](proto::Trigger& trigger) { trigger.mutable_catch_up(); });
  }
  if (node_.telemetry.reports_events || node_.on_output)
    sweeps_.Follow(dungeon_.core, dungeon_.now());
}

Reply::Result Inputs::RunAdminVerb(const proto::Input& input) {
  if (!node_.admin_verbs) return Refused("this realm takes no admin's verbs");
  Reply::Result result = absl::InternalError("it failed; the daemon's log says why");
  const auto run = [&] { node_.admin_verbs(dungeon_.core, input, result); };
  const proto::AdminVerb& verb = input.admin_verb();
  const bool only_looks = verb.has_inspect() || verb.has_map() || verb.has_find_target() ||
                          (verb.has_eval() && !verb.eval().commit());
  only_looks ? dungeon_.Observe(run) : ActivateFor(input, run);
  return result;
}

Reply::Result Inputs::CallBridgeFunction(const proto::Input::BridgeCall& call) {
  const DungeonCore& core = dungeon_.core;
  if (!dungeon_.in_play()) return Refused("the dungeon {} is not running", core.name());
  for (const BridgeFunction& function : core.catalog->logic().bridge_functions) {
    if (function.kind != call.kind() || function.name != call.name()) continue;
    if (function.dungeon != core.name()) break;
    proto::InputResult outcome;
    RK_ASSIGN_OR_RETURN(*outcome.mutable_json(),
                        RunBridgeFunction(dungeon_, function, call.argument()));
    return outcome;
  }
  return NotFound("a reload has just taken it away");
}

Reply::Result Inputs::Inspect(const proto::Input& input) {
  DungeonCore& core = dungeon_.core;
  if (!dungeon_.in_play() || dungeon_.port->full())
    return core.catalog->phrases().Refusal("link.no_landing");
  absl::Status verdict = absl::InternalError("the inspection has failed");
  ActivateFor(input, [&] { verdict = InspectTraveller(core, input); });
  RK_RETURN_IF_ERROR(verdict);
  return proto::InputResult();
}

// That an object is gone is a success, so that the asker hears once that is durable.
Reply::Result Inputs::Surrender(const proto::Input& input) {
  const ObjectId id = IdOf(input.surrender().object());
  const Whereabouts whereabouts = border_.WhereIs(id);
  if (whereabouts == Whereabouts::kElsewhere) return Missed();
  proto::InputResult outcome;
  outcome.set_is_gone(whereabouts == Whereabouts::kGone);
  if (outcome.is_gone()) return outcome;
  DungeonCore& core = dungeon_.core;
  if (core.table[core.table.Find(id)].is_cell) return Refused("{} is a cell", id.ToString());
  if (!dungeon_.in_play()) return Missed();
  ActivateFor(input, [&] { SurrenderObject(core, input); });
  return outcome;
}

Reply::Result Inputs::Rebuild(const proto::Input& input) {
  DungeonCore& core = dungeon_.core;
  const proto::Input::Rebuild& rebuild = input.rebuild();
  absl::StatusOr<RebuildSummary> summary = absl::InternalError("it failed; the log says why");
  if (rebuild.dry_run()) {
    const auto is_free = [this](ObjectId id) { return directory_.EntryOf(id) == DungeonId::kNone; };
    dungeon_.Observe([&] { summary = RehearseRebuild(core, RevisionOf(rebuild), is_free); });
  } else {
    const Environment before = core.environment();
    proto::Build built;
    ActivateFor(input, [&] { summary = ApplyRebuild(core, rebuild, built); });
    if (summary.ok()) committer_.Remember(built);
    // Clients learn of it as a scene begins.
    if (core.environment() != before) seats_.Clear();
  }
  RK_RETURN_IF_ERROR(summary.status());
  proto::InputResult outcome;
  *outcome.mutable_rebuilt() = ToReply(*summary);
  return outcome;
}

Reply::Result Inputs::HandOver(const proto::Input::HandOver& request) {
  const bool is_stale = request.has_epoch() && request.epoch() != dungeon_.epoch;
  if (is_stale || next_node_ || dungeon_.phase == HostedDungeon::Phase::kQuitting) return Missed();
  if (request.node() != node_.boot) {
    next_node_ = request.node();
    dungeon_.port->set_here(false);
  }
  return proto::InputResult();
}

// The registrar asks again and again; see Closer. An open port shows a question from an earlier
// stop.
void Inputs::AskedToClose(const proto::Input& input, Reply reply) {
  if (dungeon_.port->open() || dungeon_.phase == HostedDungeon::Phase::kQuitting)
    return Abandon(reply, Missed());
  if (ending_ == nullptr) {
    BeginEnding(input, std::move(reply));
  } else {
    Abandon(std::exchange(ending_->reply, std::move(reply)), Missed());
  }
  ending_->traffic =
      input.stop().has_traffic() ? std::optional(input.stop().traffic()) : std::nullopt;
}

// A quit takes the place of a stop that is under way, and only the quit is answered.
void Inputs::BeginEnding(const proto::Input& input, Reply reply) {
  using Phase = HostedDungeon::Phase;
  RK_CHECK(input.has_quit() || dungeon_.in_play());
  if (ending_ != nullptr && node_.is_in_cluster()) Abandon(ending_->reply, Missed());
  ending_ =
      std::make_unique<Ending>(Ending{.halted_at = dungeon_.now(), .reply = std::move(reply)});
  dungeon_.phase = input.has_quit() ? Phase::kQuitting : Phase::kStopping;
  if (const proto::Input::Stop& stop = input.stop(); stop.has_exit()) {
    dungeon_.phase = Phase::kEvicting;
    ending_->eviction.emplace(Natives(dungeon_.id(), stop.built()), DestinationOf(stop.exit()));
  }
  dungeon_.port->Close();
}

}  // namespace realmkeep
