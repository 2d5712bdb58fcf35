#pragma once

#include "dungeon/property.h"
#include "sentry.pb.h"

namespace example {

namespace rk = realmkeep;

// Any struct can be an event.
struct Alarm {};

// Raises the alarm when something moves nearby. An alarm makes it alert for a while.
class Sentry : public rk::Property<proto::Sentry> {
 public:
  static constexpr int kSightCells = 2;
  static constexpr int kEarshotCells = 12;

  static void Subscribe(rk::Subscriptions& on) {
    on.Hear<&OnMoved>(kSightCells);
    on.Hear<&OnAlarm>(kEarshotCells);
  }

  static void OnMoved(Self self, const rk::Moved& move) {
    if (move.mover.Get<Sentry>()) return;
    self.Edit().set_sightings(self->sightings() + 1);
    self.dungeon().Announce(self.object().position(), Alarm{});
  }

  static void OnAlarm(Self self, const Alarm& /*alarm*/) {
    State& state = self.Edit();
    state.set_alert(true);
    state.set_alarms_heard(state.alarms_heard() + 1);
    self.After(rk::Milliseconds(state.alert_ms()));
  }

  static void OnTimer(Self self, const rk::TimerFired& /*timer*/) { self.Edit().set_alert(false); }
};

}  // namespace example
