#pragma once

#include "dungeon/properties/obstacle.h"
#include "dungeon/property.h"
#include "proto/kit.pb.h"

namespace realmkeep::kit {

// Heard near a door. There is no actor if its field was edited.
struct Opened {
  GameObject door;
  GameObject actor;
};
struct Closed {
  GameObject door;
  GameObject actor;
};

// Gives its object Obstacle and Opaque while it is closed, and the glyph for its state. What bumps
// into it tries to Open it, and is told why if that fails.
class Door : public Property<proto::Door> {
 public:
  static constexpr internal::Traits kInternalTraits{.walls_off = true};

  static absl::Status Validate(const State& state);
  static void Subscribe(Subscriptions& on) { on.Hear<&OnBumped>(0); }
  static void OnAdded(Self self);
  static void OnEdited(Self self);
  static void OnBumped(Self self, const Bumped& bump);
};

// While locked, keeps a Door from being opened, and a Container's contents out of reach.
class Lock : public Property<proto::Lock> {};

// Works the Locks that name it, from any depth of an inventory.
class Key : public Property<proto::Key> {};

// Unlocks the door too, if `actor` has the key.
absl::Status Open(GameObject actor, GameObject door);

// Refused while a creature, an Obstacle, a Container or a Portable is in the doorway. In a world
// that has clear_doorways, a Portable is swept out instead.
absl::Status Close(GameObject actor, GameObject door);

// Both need the key. An open door cannot be locked.
absl::Status LockUp(GameObject actor, GameObject object);
absl::Status Unlock(GameObject actor, GameObject object);

}  // namespace realmkeep::kit
