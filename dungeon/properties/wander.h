#pragma once

#include "dungeon/property.h"
#include "proto/properties.pb.h"

namespace realmkeep {

// Sent to an object that is about to take up wandering, not at each step. A property with other
// plans for it cancels this, and calls Wander::Reconsider whenever its answer changes.
struct StartingToWander {};

// Takes a step to a random side, again and again, while it stands on a cell.
class Wander : public Property<proto::Wander> {
 public:
  static constexpr internal::Traits kInternalTraits{.gives_way = true};

  static absl::Status Validate(const State& state);
  static void OnAdded(Self self);
  static void OnEdited(Self self) { OnAdded(self); }
  static void OnTimer(Self self, const TimerFired& timer);

  // Raises StartingToWander, and starts or stops accordingly. Does nothing without a Wander.
  static void Reconsider(GameObject object);
};

}  // namespace realmkeep
