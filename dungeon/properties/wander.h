#pragma once

#include "dungeon/property.h"
#include "proto/properties.pb.h"

namespace realmkeep {

// Takes a step to a random side, again and again, while it stands on a cell.
class Wander : public Property<proto::Wander> {
 public:
  static absl::Status Validate(const State& state);
  static void OnAdded(Self self);
  static void OnEdited(Self self) { OnAdded(self); }
  static void OnTimer(Self self, const TimerFired& timer);
};

}  // namespace realmkeep
