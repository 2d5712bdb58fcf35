#pragma once

// Handling things as a player may: within reach, only what is Portable, and only into a Container
// that has room. The moves have Cause::kPlayer.

#include <absl/status/status.h>

#include "dungeon/game_object.h"

namespace realmkeep::kit {

// Whether `object` is on the actor's cell or one of the eight around it, and all that it is inside
// lets the actor in. The actor itself does, and so does a Container that is not locked and is no
// creature, which is to say that it is no player and has neither Health nor Equipment.
bool CanReach(GameObject actor, GameObject object);

// Into the actor, which must be a Container.
absl::Status PickUp(GameObject actor, GameObject item);

// Onto the actor's cell, from any depth of its inventory.
absl::Status Drop(GameObject actor, GameObject item);

// The container may be another creature: that is how to give. Where players must consent to gifts,
// success may mean only that the item has been offered.
absl::Status Put(GameObject actor, GameObject item, GameObject container);

}  // namespace realmkeep::kit
