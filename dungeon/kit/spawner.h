#pragma once

#include "dungeon/property.h"
#include "proto/kit.pb.h"

namespace realmkeep::kit {

// Keeps up to `count` of a prototype alive, made on free cells within `radius` that it can see, and
// that can be walked to from it; or if it has an Area, on any free cell of that. It makes them all
// at first, and then one in each `every_ms` for those that have died, been removed or picked up, or
// left the dungeon. One that only strays still counts. No timer runs while it is full.
class Spawner : public Property<proto::Spawner> {
 public:
  static absl::Status Validate(const State& state);
  static void Subscribe(Subscriptions& on);
  static void OnAdded(Self self);
  static void OnEdited(Self self);
  static void OnArrived(Self self, const Arrived& arrival);
  static void OnTimer(Self self, const TimerFired& timer);
};

// A Spawner adds this to what it makes, to learn of its end.
class Offspring : public Property<proto::Offspring> {
 public:
  static void Subscribe(Subscriptions& on);
  static void OnRemoved(Self self);
  static void OnMoving(Self self, const Moving& move);
  static void OnMoved(Self self, const Moved& move);
};

}  // namespace realmkeep::kit
