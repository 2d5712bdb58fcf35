#pragma once

// What players may pick up and put where. Builders and admins are not bound, and the game's own
// code only by the capacity of a player's character and of the containers that one carries.

#include "dungeon/property.h"
#include "proto/properties.pb.h"

namespace realmkeep {

// Players may carry it.
class Portable : public Property<proto::Portable> {
 public:
  static constexpr internal::Traits kInternalTraits{.traced = true};
};

// Players may put things into it, up to its capacity. What joins a stack there needs no room.
class Container : public Property<proto::Container> {
 public:
  static constexpr internal::Traits kInternalTraits{
      .capacity = [](const Message& state) { return static_cast<const State&>(state).capacity(); }};

  static void Subscribe(Subscriptions& on) { on.Hear<&OnMoving>(kDestinationCell); }
  static Verdict OnMoving(Self self, const Moving& move);
};

// Moves an item on a player's behalf: only a Portable, and only onto a cell or into a Container
// that has room. Reach is the caller's concern.
absl::Status Carry(GameObject player, GameObject item, const Place& to);

}  // namespace realmkeep
