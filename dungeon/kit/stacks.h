#pragma once

// Many like things as one object. Only Spend changes how many there are in all.

#include <absl/status/statusor.h>

#include <cstdint>
#include <string_view>

#include "dungeon/property.h"
#include "proto/kit.pb.h"

namespace realmkeep {
struct Joins;
}  // namespace realmkeep

namespace realmkeep::kit {

// Stacks are alike if they have one prototype, hold nothing, and agree in every other property.
// One that comes to its like, on a cell or in a Container, is merged into that just after the
// activation; or at once, if the Container was full. One that is past its `max` is divided.
class Stack : public Property<proto::Stack> {
 public:
  static constexpr internal::Traits kInternalTraits{
      .is_mixed = [](const Message& state) { return static_cast<const State&>(state).mixed(); }};

  static absl::Status Validate(const State& state);
  static void Subscribe(Subscriptions& on);
  static void OnAdded(Self self) { OnEdited(self); }
  static void OnEdited(Self self);
  static void OnMoved(Self self, const Moved& move);
  static void OnArrived(Self self, const Arrived& arrival);
  static void OnTimer(Self self, const TimerFired& timer);
  static Verdict OnJoins(Self self, const Joins& joins);
};

// Moves `count` into a new, like stack in the same place, which must have room. Some must stay.
absl::StatusOr<GameObject> Split(GameObject stack, int64_t count);

// Moves as many as fit into a like stack, and removes `from` if that is all of them.
absl::Status Merge(GameObject from, GameObject into);

// Whether it is a stack that was split off or merged into. Wherever it was born, a rebuild or a
// retirement treats it as a visitor's.
bool IsMixed(GameObject object);

// How many of a prototype are inside `holder`, at any depth, but for those in something there that
// is locked. An object without Stack is one.
int64_t Count(GameObject holder, std::string_view prototype);

// Destroys that many, or none. It passes over those that hold something.
absl::Status Spend(GameObject holder, std::string_view prototype, int64_t count);

}  // namespace realmkeep::kit
