#include "realm/replay/replay.h"

#include <algorithm>

#include "dungeon/save/commit.h"
#include "dungeon/save/swap_catalog.h"
#include "realm/replay/reenact.h"

namespace realmkeep::replay {

Replay::Replay(const proto::Recording& recording, Setup setup, Observer& observer)
    : recording_(recording),
      setup_(std::move(setup)),
      observer_(observer),
      time_{Time(Duration(recording.dungeon_zero_us())), Time(Duration(recording.unix_epoch_us()))},
      began_(time_.zero + Duration(recording.began_us())),
      border_(recording, [this](const Output& output) { observer_.OnOutput(step_, output); }) {
  border_.set_judges_scripts(!setup_.is_edited);
}

absl::StatusOr<std::unique_ptr<Replay>> Replay::Open(const proto::Recording& recording, Setup setup,
                                                     Observer& observer) {
  const auto is_reload = [](const proto::Activation& it) { return it.trigger().has_reload(); };
  const proto::Recording::Calendar& calendar = recording.calendar();
  if (std::ssize(setup.catalogs) != 1 + std::ranges::count_if(recording.activations(), is_reload) ||
      std::min({calendar.day_ms(), calendar.days_per_moon(), calendar.days_per_season()}) <= 0) {
    return Damaged("the recording lacks a part");
  }
  std::unique_ptr<Replay> replay(new Replay(recording, std::move(setup), observer));
  RK_RETURN_IF_ERROR(Within("the recording's snapshot",
                            replay->Load(recording.snapshot(), replay->setup_.catalogs[0])));
  DungeonCore& core = *replay->core_;
  core.now = replay->began_;
  replay->step_.what = "the snapshot";
  // The edited files come in as at a boot.
  if (replay->setup_.is_edited && core.catalog_revision != core.catalog->revision())
    core.Activate(core.now, [&] { CatchUpWithCatalog(core); });
  replay->Compare(recording.hash());
  return replay;
}

absl::Status Replay::Load(const proto::Commit& snapshot, std::shared_ptr<const Catalog> catalog) {
  hash_.reset();
  core_ = std::make_unique<DungeonCore>(
      DungeonCore::Identity{DungeonId{recording_.dungeon_id()}, recording_.dungeon(),
                            recording_.boot(), recording_.is_private()},
      std::move(catalog), border_);
  core_->umpire = &border_;
  core_->funnel.TrackChanges(true);
  RK_RETURN_IF_ERROR(LoadCommit(*core_, time_, snapshot));
  hash_.emplace(*core_, time_);
  return absl::OkStatus();
}

absl::Status Replay::Overlay(const proto::Commit& effects) {
  proto::Commit state;
  TakeSnapshot(*core_, time_, state);
  state.MergeFrom(effects);
  RK_RETURN_IF_ERROR(FoldObjects(state));
  const Time now = core_->now;
  RK_RETURN_IF_ERROR(Load(state, core_->catalog));
  core_->now = now;
  return absl::OkStatus();
}

Duration Replay::next_at() const {
  return Duration(recording_.activations(played_).at_us() - recording_.began_us());
}

Step Replay::NextStep() const {
  return {played_ + 1, next_at(), Describe(*core_, recording_.activations(played_).trigger())};
}

absl::Status Replay::PlayNext() {
  const proto::Activation& activation = recording_.activations(played_);
  const Time time = began_ + next_at();
  step_.number = ++played_;
  core_->has_spectators = activation.has_spectators();
  if (difference_) FireTimersUntil(time);
  border_.Begin(activation);
  if (difference_ && activation.trigger().has_timer()) return absl::OkStatus();

  BeginStep(time, activation.trigger());
  RK_RETURN_IF_ERROR(Within(fmt::format("activation {}", played_), Play(activation)));
  observer_.OnStepEnded(step_, *core_);
  Compare(activation.hash());
  return absl::OkStatus();
}

void Replay::BeginStep(Time time, const proto::Trigger& trigger) {
  step_.at = time - began_;
  step_.what = Describe(*core_, trigger);
  observer_.OnStepBegun(step_, *core_);
}

absl::Status Replay::Play(const proto::Activation& activation) {
  const proto::Trigger& trigger = activation.trigger();
  const Time time = began_ + step_.at;
  if (trigger.has_timer()) {
    if (core_->timers.next_due() <= time) core_->FireTimer(time);
  } else if (trigger.has_reload()) {
    SwapCatalog(*core_, setup_.catalogs[++edition_]);
    hash_->RefreshAll();
  } else if (const proto::Trigger::Unrecordable& work = trigger.unrecordable();
             trigger.has_unrecordable()) {
    observer_.OnUnrecordable(step_, work.has_effects());
    // They are in terms of slots, which mean something else in another state.
    if (!work.has_effects() || difference_) return absl::OkStatus();
    proto::Commit effects = work.effects();
    effects.clear_catalog_revision();
    return Overlay(effects);
  } else {
    Reply::Result unheard;
    core_->Activate(time, [&] { Reenact(*core_, trigger, setup_.admin_verbs, unheard); });
  }
  return absl::OkStatus();
}

void Replay::FireTimersUntil(Time end) {
  proto::Trigger timer;
  timer.mutable_timer();
  // One that starts itself again with no delay would never let the time pass.
  for (Time time; (time = std::max(core_->timers.next_due(), core_->now + Duration(1))) <= end;) {
    border_.Begin(proto::Activation::default_instance());
    BeginStep(time, timer);
    core_->FireTimer(time);
    observer_.OnStepEnded(step_, *core_);
  }
}

void Replay::Compare(uint64_t recorded_hash) {
  constexpr size_t kMostNamed = 5;
  if (difference_) return;
  std::vector<Slot> changed;
  core_->funnel.NoteChanges([&](Slot slot) {
    if (hash_->Refresh(slot) && core_->table.live(slot)) changed.push_back(slot);
  });
  if (hash_->value() == recorded_hash) return;
  difference_ = {step_};
  changed.resize(std::min(changed.size(), kMostNamed));
  for (const Slot slot : changed) difference_->changed.push_back(core_->Describe(slot));
  border_.set_judges_scripts(false);
}

Reply::Result Replay::Look(const proto::AdminVerb& verb) {
  proto::Input input;
  *input.mutable_admin_verb() = verb;
  Reply::Result result = absl::InternalError("it has failed");
  // An undone spawn has still used up an id.
  const uint64_t serial = core_->next_serial;
  border_.BeginLook(is_over() ? proto::Activation::default_instance()
                              : recording_.activations(played_));
  core_->umpire = nullptr;
  core_->Activate(core_->now, [&] { setup_.admin_verbs(*core_, input, result); });
  core_->umpire = &border_;
  core_->next_serial = serial;
  return result;
}

}  // namespace realmkeep::replay
