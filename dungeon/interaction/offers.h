#pragma once

// Which interaction a type means for an actor, and which item offers it. No part of the API.

#include "dungeon/interaction/machine/machine.h"
#include "dungeon/kit/equipment.h"
#include "dungeon/kit/pursuit.h"
#include "proto/interactions.pb.h"

namespace realmkeep {
class Catalog;
}

namespace realmkeep::interaction {

// The interactions that an object offers. It starts those that need no input: `held` when it comes
// to be carried, `equipped` when it is put on, and `primary` for a chaser that strikes.
class Interactions : public Property<proto::Interactions> {
 public:
  static void Subscribe(Subscriptions& on);
  static void OnAdded(Self self) { OnEdited(self); }
  static void OnEdited(Self self);
  static void OnMoved(Self self, const Moved& move);
  static void OnArrived(Self self, const Arrived& arrival);
  static void OnEquipped(Self self, const kit::Equipped& event);
  static void OnUnequipped(Self self, const kit::Unequipped& event);
  static Verdict OnCaught(Self self, const kit::Caught& event);
};

inline constexpr std::string_view kTypes[] = {"primary", "secondary", "use", "held", "equipped"};

const Library& LibraryOf(const Catalog& catalog);
const Library& LibraryOf(GameObject object);

// Null if the object offers none of that type, or names one that there is not.
const Root* Offered(GameObject object, std::string_view type);

// All of a request but its id and its hold.
absl::StatusOr<Request> Plan(GameObject actor, std::string_view what, GameObject target);

// Whether what is equipped still is, and what is used is still within reach.
bool HasItsItems(GameObject actor, const Chain& chain);

}  // namespace realmkeep::interaction
