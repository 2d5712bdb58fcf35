#pragma once

// What the parts of the kit ask of each other. It reads their state and calls none of them, so any
// may use it. No part of the API, but for the first three, which installed headers describe.

#include <string>
#include <vector>

#include "dungeon/property.h"
#include "proto/kit.pb.h"

namespace realmkeep::kit {

bool IsDead(GameObject object);
bool CanReach(GameObject actor, GameObject object);
std::vector<GameObject> EquippedItems(GameObject wearer);

// A property, without the class that has its rules.
template <class State>
Ref<State> StateOf(GameObject object) {
  return object.Get<Property<State>>();
}

bool IsLocked(GameObject object);

// Each once, in the order of their slots.
std::vector<std::string> WornIds(const proto::Equipment& equipment);

// Refuses one that is gone or dead.
absl::Status CheckCanAct(GameObject actor);

// Likewise, and also if `object` is out of its reach.
absl::Status CheckReach(GameObject actor, GameObject object);

}  // namespace realmkeep::kit
