#pragma once

#include <string_view>

#include "dungeon/property.h"
#include "proto/kit.pb.h"

namespace realmkeep::kit {

// The waits between one use of an ability and the next. They are timers, so they travel with their
// object, and stand still while it is parked.
class Cooldowns : public Property<proto::Cooldowns> {
 public:
  static void OnTimer(Self self, const TimerFired& timer);
};

// Adds Cooldowns if the object lacks it.
void StartCooldown(GameObject object, std::string_view name, Duration duration);
// Zero if it is ready.
Duration CooldownLeft(GameObject object, std::string_view name);

}  // namespace realmkeep::kit
