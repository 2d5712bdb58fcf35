#include "realm/host/runner.h"

#include <algorithm>
#include <utility>

#include "base/tick.h"
#include "dungeon/rules/spawn.h"
#include "dungeon/rules/stalled_timers.h"
#include "dungeon/save/commit.h"
#include "proto/fields.h"
#include "realm/control/closer.h"
#include "realm/host/activations.h"
#include "realm/store/saved_realm.h"

namespace realmkeep {

DungeonRunner::DungeonRunner(Node& node, RealmState& realm, const proto::DungeonRecord& record)
    : DungeonRunner(
          node, realm, record,
          {std::make_shared<Port>(IdOf(record), node.dungeons->MakeStrand("d:" + record.name())),
           std::make_shared<Gauges>()}) {}

DungeonRunner::DungeonRunner(Node& node, RealmState& realm, const proto::DungeonRecord& record,
                             Stay stay, std::shared_ptr<const Edition> edition)
    : node_(node),
      seed_(realm.seed + record.id()),
      dungeon_{.port = std::move(stay.port),
               .time = {node.time.zero + Duration(record.clock_lag_us()), node.time.unix_epoch},
               .clock = TurnClock(*node.clock),
               .core = DungeonCore({IdOf(record), record.name(), node.boot, record.is_private()},
                                   edition->catalog, recorded_border_),
               .memory = MemoryShare(dungeon_.core, node.memory, node.bytes_per_dungeon),
               .gauges = std::move(stay.gauges),
               .epoch = stay.epoch},
      post_(dungeon_.port, *realm.directory, node.post_room),
      letters_(IdOf(record), post_, *realm.directory, border_),
      committer_(dungeon_, node, realm, post_, letters_),
      seats_(dungeon_, node.lobby),
      probes_(dungeon_, node),
      border_(dungeon_, node, realm, post_, letters_, committer_, seats_, probes_),
      recorded_border_(border_, dungeon_.recorder),
      inputs_(dungeon_, node, *realm.directory, post_, committer_, border_, seats_, sweeps_,
              probes_, std::move(edition)) {
  dungeon_.core.dispatcher.ShowRunningIn(dungeon_.gauges->handler);
  dungeon_.core.reports_events = node.telemetry.reports_events;
  dungeon_.core.keeps_traces = node.telemetry.keeps_traces;
}

absl::Status DungeonRunner::Load(const proto::Commit& saved) {
  absl::Status status = LoadCommit(dungeon_.core, dungeon_.time, saved);
  if (status.ok()) status = post_.Restore(saved.post());
  if (status.ok()) status = letters_.Restore(saved.post());
  border_.AssumeCounted();
  dungeon_.memory.Recount(dungeon_.now());
  Publish();
  return Within("the dungeon " + dungeon_.core.name(), status);
}

absl::StatusOr<DungeonRunner*> DungeonRunner::Hold(std::unique_ptr<DungeonRunner> runner) {
  DungeonRunner* const held = runner.get();
  const std::shared_ptr<Port> port = runner->port();
  RK_RETURN_IF_ERROR(port->strand().Start(std::move(runner)));
  return held;
}

void DungeonRunner::Build(const DungeonPlan& plan, const proto::RealmCommit& creation) {
  RK_CHECK(!released_ && dungeon_.core.object_count() == 0);
  dungeon_.core.random_source = Random(Random(seed_).Next());
  proto::Build build;
  dungeon_.ActivateUnrecordable("the build", [&] { BuildDungeon(dungeon_.core, plan, build); });
  dungeon_.memory.Recount(dungeon_.now());
  Publish();
  committer_.Remember(build);
  committer_.CommitFirst(creation);
}

void DungeonRunner::Release() {
  const std::shared_ptr<Port> port = dungeon_.port;
  released_ = true;
  port->strand().Wake();
}

Time DungeonRunner::RunTurn() {
  if (!released_) return kNever;
  if (node_.is_paused()) return node_.clock->Now() + Milliseconds(limits::kRenewalMs);
  Gauges& gauges = *dungeon_.gauges;
  const Time began = dungeon_.clock.Read();
  gauges.turn_began.store(began, std::memory_order_relaxed);
  if (dungeon_.phase == Phase::kNew) {
    dungeon_.phase = Phase::kPlaying;
    probes_.StartFlightRecorder();
    inputs_.CatchUp();
  }
  const bool idle = RunActivations();
  if (NextSweep() <= dungeon_.now()) sweeps_.RunNext(dungeon_);
  const Time eviction_due = SendVisitorsAway();
  const bool leaves = inputs_.next_node() && !port()->is_pinned();
  if (leaves) seats_.Clear();
  const Time seats_due = seats_.Flush();
  const Time probes_due = probes_.Tend();
  Publish();
  const Time commit_due = leaves ? kNever : CommitIfDue();
  const Time memory_due = dungeon_.memory.Tend(dungeon_.now());

  const Duration taken = dungeon_.clock.Read() - began;
  Raise(gauges.busy_us, taken.count());
  meter_.OnTurn(taken, dungeon_.core, node_.telemetry);
  gauges.turn_began.store(kNever, std::memory_order_relaxed);

  if (leaves) return Leave(*inputs_.next_node());
  const bool stopped = dungeon_.is_stopping() && commit_due == kNever && eviction_due == kNever &&
                       post_.outbox_size() == 0 && letters_.settled() && port()->drained();
  const bool has_quit = dungeon_.phase == Phase::kQuitting && port()->mailbox_size() == 0;
  if (has_quit || (stopped && !node_.is_in_cluster())) return Finish();
  if (stopped && AnswerCloser() == kFinished) return kFinished;
  const Time resend_due = node_.is_in_cluster() ? post_.FollowReceivers(dungeon_.now()) : kNever;
  if (!idle) return dungeon_.now();
  const Time due = std::min({NextTimer(), NextSweep(), NextLetter(), commit_due, eviction_due,
                             seats_due, probes_due, memory_due, reopen_due_, resend_due});
  if (!seats_.is_ticking() || due == kNever || due <= dungeon_.now()) return due;
  // A little into the tick, by when the lobby has most likely woken it anyway.
  return NextMultiple(kTick, due - Duration(1)) + kTick / 8;
}

// Timers, letters and Tasks alternate, so that none can starve the others.
bool DungeonRunner::RunActivations() {
  TurnClock& clock = dungeon_.clock;
  Gauges& gauges = *dungeon_.gauges;
  const Time end = clock.now() + Milliseconds(limits::kMaxTurnMs);
  for (int count = 0; count < limits::kMaxTurnActivations && clock.now() < end; ++count) {
    const Time due = NextTimer();
    const bool fires = due <= clock.now();
    if (fires) {
      clock.Read();
      Raise(gauges.timers);
      Raise(gauges.timer_lateness_us, (clock.now() - due).count());
      node_.telemetry.timer_lateness.Add(clock.now() - due);
      dungeon_.FireTimer();
    }
    const bool writes = NextLetter() <= clock.now();
    if (writes) letters_.Work(clock.now());
    if (const std::unique_ptr<Task> task = port()->Take()) {
      Raise(gauges.tasks);
      task->Run(*this);
    } else if (!fires && !writes) {
      return true;
    }
  }
  return false;
}

// In every turn of an ending, since any may have brought a traveller that was admitted before it.
Time DungeonRunner::SendVisitorsAway() {
  Inputs::Ending* const ending = inputs_.ending();
  if (ending == nullptr) return kNever;
  if (std::optional<Eviction>& eviction = ending->eviction) {
    eviction->Sweep(dungeon_);
    if (!eviction->over()) {
      return dungeon_.now() + Milliseconds(eviction->held_up() ? limits::kJournalFullRetryMs : 0);
    }
  }
  // So no character is ever in a stopped dungeon, or in one that is deleted.
  if (border_.TakeHasArrivals()) {
    const bool are_logging_out = dungeon_.phase == Phase::kQuitting;
    dungeon_.Activate(
        [&] { ParkCharacters(dungeon_.core, are_logging_out); },
        [&](proto::Trigger& trigger) { trigger.set_park_characters(are_logging_out); });
  }
  return kNever;
}

Time DungeonRunner::CommitIfDue() {
  const Time due = committer_.NextDue();
  // While the journal is full, changes coalesce here. A last commit cannot wait.
  const bool is_due = due <= dungeon_.now();
  const bool commits = is_due && (node_.journal.has_room() || dungeon_.phase == Phase::kQuitting);
  if (commits) committer_.Commit();
  reopen_due_ = border_.ReopenIfRoomy(commits);
  if (commits) return kNever;
  return is_due ? dungeon_.now() + Milliseconds(limits::kJournalFullRetryMs) : due;
}

void DungeonRunner::Publish() {
  border_.CountBirths();
  Gauges& gauges = *dungeon_.gauges;
  gauges.objects.store(dungeon_.core.object_count(), std::memory_order_relaxed);
  gauges.moves.store(dungeon_.core.moves, std::memory_order_relaxed);
  gauges.outbox_envelopes.store(post_.outbox_size(), std::memory_order_relaxed);
  if (dungeon_.core.timers.TakeStalledChanged()) {
    gauges.stalled.Write(DescribeStalledTimers(dungeon_.core));
    gauges.stalled_timers = dungeon_.core.timers.stalled_count();
  }
  if (const bool has_timers = NextTimer() != kNever; has_timers != keeps_clock_) {
    keeps_clock_ = has_timers;
    node_.journal.KeepClock(has_timers ? 1 : -1);
  }
}

proto::InputResult DungeonRunner::Outcome() {
  const Inputs::Ending& ending = *inputs_.ending();
  RK_CHECK(committer_.NextDue() == kNever);
  proto::InputResult outcome;
  if (dungeon_.is_stopping()) {
    proto::InputResult::Stopped& stopped = *outcome.mutable_stopped();
    stopped.set_at_us((ending.halted_at - dungeon_.time.zero).count());
    if (ending.eviction)
      SetFailure(ending.eviction->failure(), *stopped.mutable_eviction_failure());
  }
  return outcome;
}

Time DungeonRunner::Finish() {
  probes_.EndAll();
  inputs_.ending()->reply.on_applied(Outcome());
  return kFinished;
}

Time DungeonRunner::AnswerCloser() {
  Inputs::Ending& ending = *inputs_.ending();
  const Reply reply = std::exchange(ending.reply, {});
  if (!reply.on_applied) return kNever;
  proto::InputResult outcome = Outcome();
  proto::InputResult::Stopped& stopped = *outcome.mutable_stopped();
  stopped.set_traffic(Closer::TrafficOf(dungeon_.epoch, post_.traffic()));
  stopped.set_objects(dungeon_.core.object_count());
  stopped.set_has_ended(ending.traffic == stopped.traffic());
  const Time due = stopped.has_ended() ? Leave(0) : kNever;
  reply.on_applied(std::move(outcome));
  return due;
}

// What is left in the mailbox follows it. Its outbox does not wait: the next node sends that again.
Time DungeonRunner::Leave(uint32_t next_node) {
  port()->set_here(false);
  probes_.EndAll();
  committer_.CommitLast(next_node);
  post_.Leave();
  if (keeps_clock_) node_.journal.KeepClock(-1);
  if (const Inputs::Ending* const ending = inputs_.ending()) Abandon(ending->reply, Missed());
  return kFinished;
}

}  // namespace realmkeep
