#include "dungeon/properties/wander.h"

#include <algorithm>
#include <iterator>

#include "base/status.h"

namespace realmkeep {

absl::Status Wander::Validate(const State& state) {
  return state.every_ms() > 0 ? absl::OkStatus() : Invalid("every_ms must be at least 1");
}

void Wander::OnAdded(Self self) {
  if (self.object().Send(StartingToWander{})) return self.StopTimer();
  const uint32_t period_ms = std::max(self->every_ms(), 1U);
  // A random phase, or all that were built together would step in the same millisecond.
  self.StartTimer({}, {.delay = Milliseconds(1 + self.dungeon().random().Below(period_ms)),
                       .period = Milliseconds(period_ms)});
}

void Wander::OnTimer(Self self, const TimerFired& /*timer*/) {
  constexpr Position kSteps[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
  const Place place = self.place();
  if (!place.is_cell()) return;
  const Position step = kSteps[self.dungeon().random().Below(std::size(kSteps))];
  self.object().Move(place.position() + step, Cause::kRule, self.object());
}

void Wander::Reconsider(GameObject object) {
  if (const Self self = object.Get<Wander>()) OnAdded(self);
}

}  // namespace realmkeep
