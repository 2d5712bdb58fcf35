#include "dungeon/kit/pursuit.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <string>

#include "dungeon/kit/common.h"
#include "dungeon/kit/doors.h"
#include "dungeon/kit/health.h"
#include "dungeon/kit/paths.h"
#include "dungeon/kit/sight.h"
#include "dungeon/kit/steps.h"
#include "dungeon/properties/wander.h"

namespace realmkeep::kit {

namespace {

int64_t SquaredDistance(Position a, Position b) {
  const int64_t x = a.x - b.x, y = a.y - b.y;
  return x * x + y * y;
}

// Steps to the free cell beside it that has the highest score, if that beats staying.
void StepUphill(GameObject mover, const auto& score) {
  const Position here = mover.position();
  Position best = here;
  for (const Position step : kSteps) {
    const Position next = here + step;
    if (score(next) > score(best) && IsFreeFor(mover, next) && IsStepClear(mover, here, next)) {
      best = next;
    }
  }
  if (best != here) mover.Move(best, Cause::kRule, mover);
}

bool HasCaught(GameObject chaser, Position goal) {
  const Position here = chaser.position();
  return StepsBetween(here, goal) <= 1 ||
         (HasDiagonalSteps(chaser.dungeon()) && IsNear(here, goal, 1) &&
          IsStepClear(chaser, here, goal));
}

void Act(const Chase::Self& chase, GameObject target) {
  const GameObject chaser = chase.object();
  if (const auto flee = chaser.Get<Flee>(); flee && !flee->target().empty()) return;
  const Position goal = target.position();
  if (HasCaught(chaser, goal)) {
    const bool held_back = !!AnnounceAt(chaser, Caught{chaser, target});
    if (chase->strikes() && !held_back) Strike(chaser, target).IgnoreError();
    return;
  }
  // A target that is seen but cannot be reached would otherwise cost a full search at every turn.
  const int64_t side = 2 * int64_t{chase->sight()} + 1;
  if (const auto path = FindPath(chaser, goal, 2 * side * side); path.ok()) {
    const bool is_diagonal = IsDiagonal(chaser.position(), path->front());
    const Duration period = Milliseconds(chase->every_ms());
    if (is_diagonal) chase.StartTimer("", {.delay = DiagonalTime(period), .period = period});
    chaser.Move(path->front(), Cause::kRule, chaser);
  } else {
    StepUphill(chaser, [&](Position cell) { return -SquaredDistance(cell, goal); });
  }
}

void Act(const Flee::Self& flee, GameObject target) {
  const Position threat = target.position();
  StepUphill(flee.object(), [&](Position cell) { return SquaredDistance(cell, threat); });
}

// All that Chase and Flee share: keeping `target` right, and the timer with it.
template <class P, bool kKeepsTarget>
class Watch {
 public:
  using Self = typename P::Self;

  static absl::Status Validate(const typename P::State& state) {
    if (state.who().empty() || !absl::ascii_isupper(state.who().front())) {
      return Invalid("who must be the name of a property, such as \"Player\"");
    }
    RK_RETURN_IF_ERROR(CheckAtMost("sight", state.sight(), limits::kMaxNoticeCells));
    return CheckPositive("every_ms", state.every_ms());
  }

  static void Subscribe(Subscriptions& on) {
    on.Hear<&OnChanged<Added>>(kOwnObject);
    on.Hear<&OnChanged<Edited>>(kOwnObject);
    on.Hear<&OnRemoved>(kOwnObject);
    on.Hear<&OnTimer>(kOwnObject);
    on.Hear<&OnStartingToWander>(kOwnObject);
    on.Hear<&OnMoved>(limits::kMaxNoticeCells);
    on.Hear<&OnArrived>(limits::kMaxNoticeCells);
    on.Hear<&OnOpened>(limits::kMaxNoticeCells);
  }

 private:
  template <class Event>
  static void OnChanged(Self self, const Event& /*event*/) {
    Aim(self, Choose(self));
    // The edit may have been to the period, or to the target itself.
    SetTimers(self);
  }

  static void OnRemoved(Self self, const Removed& /*event*/) { Aim(self, {}); }

  static void OnTimer(Self self, const TimerFired& /*timer*/) {
    const GameObject target = Choose(self);
    Aim(self, target);
    if (target) Act(self, target);
  }

  static Verdict OnStartingToWander(Self self, const StartingToWander& /*event*/) {
    return self->target().empty() ? Verdict::kAllow : Verdict::kCancel;
  }

  static void OnMoved(Self self, const Moved& move) { Notice(self, move.mover); }
  static void OnArrived(Self self, const Arrived& arrival) { Notice(self, arrival.traveller); }
  static void OnOpened(Self self, const Opened& /*event*/) { Notice(self, self.object()); }

  // If `newcomer` is the watcher itself, the whole view is new.
  static void Notice(const Self& self, GameObject newcomer) {
    if (!self->target().empty()) return;
    if (newcomer == self.object()) {
      Aim(self, Nearest(self));
    } else if (Sees(self, newcomer)) {
      Aim(self, newcomer);
    }
  }

  static bool IsAfoot(GameObject object) { return object.place().is_cell() && !IsDead(object); }

  static bool Sees(const Self& self, GameObject other) {
    const GameObject watcher = self.object();
    return other != watcher && other.Get(self->who()) && IsAfoot(other) && IsAfoot(watcher) &&
           CanSee(self.dungeon(), watcher.position(), other.position(), self->sight());
  }

  static GameObject Nearest(const Self& self) {
    const Position here = self.object().position();
    const int sight = std::min<uint32_t>(self->sight(), limits::kMaxNoticeCells);
    GameObject nearest;
    int64_t least = INT64_MAX;
    for (int y = -sight; y <= sight; ++y) {
      for (int x = -sight; x <= sight; ++x) {
        const Position cell = here + Position{x, y};
        const int64_t distance = SquaredDistance(here, cell);
        if (distance >= least) continue;
        for (const GameObject other : self.dungeon().ObjectsAt(cell)) {
          if (!Sees(self, other)) continue;
          nearest = other;
          least = distance;
          break;
        }
      }
    }
    return nearest;
  }

  static GameObject Choose(const Self& self) {
    const GameObject target = FindById(self.object(), self->target());
    return kKeepsTarget && Sees(self, target) ? target : Nearest(self);
  }

  static void Aim(const Self& self, GameObject target) {
    const std::string id = target ? target.id().ToString() : "";
    if (id == self->target()) return;
    const bool starts_or_stops = id.empty() || self->target().empty();
    self.Edit().set_target(id);
    if (starts_or_stops) SetTimers(self);
  }

  static void SetTimers(const Self& self) {
    if (self->target().empty()) {
      self.StopTimer();
    } else {
      self.Every(Milliseconds(self->every_ms()));
    }
    Wander::Reconsider(self.object());
  }
};

using ChaseWatch = Watch<Chase, /*kKeepsTarget=*/true>;
using FleeWatch = Watch<Flee, /*kKeepsTarget=*/false>;

}  // namespace

absl::Status Chase::Validate(const State& state) { return ChaseWatch::Validate(state); }
void Chase::Subscribe(Subscriptions& on) { ChaseWatch::Subscribe(on); }

absl::Status Flee::Validate(const State& state) { return FleeWatch::Validate(state); }
void Flee::Subscribe(Subscriptions& on) { FleeWatch::Subscribe(on); }

}  // namespace realmkeep::kit
