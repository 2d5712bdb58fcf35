#pragma once

// Creatures that go after, or away from, what they see. A target is a living object that stands on
// a cell and has the property that `who` names. They look when it or they move or arrive, when a
// door opens nearby, and when they are made or edited. Only while they have a target does a timer
// run, and meanwhile their Wander rests.

#include "dungeon/property.h"
#include "proto/kit.pb.h"

namespace realmkeep::kit {

// Heard near a chaser at each of its turns on or beside its target's cell. Cancelling it holds back
// the strike.
struct Caught {
  GameObject chaser;
  GameObject target;
};

// Walks up to the nearest target, and keeps to that one while it is in sight.
class Chase : public Property<proto::Chase> {
 public:
  static constexpr internal::Traits kInternalTraits{.gives_way = true};

  static absl::Status Validate(const State& state);
  static void Subscribe(Subscriptions& on);
};

// Steps away from the nearest target. While it has one, a Chase on the same object waits.
class Flee : public Property<proto::Flee> {
 public:
  static constexpr internal::Traits kInternalTraits{.gives_way = true};

  static absl::Status Validate(const State& state);
  static void Subscribe(Subscriptions& on);
};

}  // namespace realmkeep::kit
