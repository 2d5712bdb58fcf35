#pragma once

// What one dungeon does about parcels. Travel carries them, and the registrar's Depot keeps those
// that wait.

#include <absl/status/status.h>

#include "dungeon/game_object.h"
#include "dungeon/save/label.h"

namespace realmkeep {

// See GameObject::Deliver.
absl::Status DeliverParcel(DungeonCore& core, GameObject item, ObjectId addressee, ObjectId sender);

// The character that carries it, or else its outermost holder. Nil on a cell.
ObjectId SenderOf(GameObject item);

// A character must be free to enter play, so it never waits in a parcel.
bool CanBeParcel(const DungeonCore& core, GameObject item);

Label MakeLabel(const DungeonCore& core, Time now, ObjectId addressee, ObjectId sender);

// Whether a traveller that has come to this dungeon must go on to the registrar, since the object
// that it is for is not here to take it, or has no room. If so, it is left with the label that
// it needs. Call it between activations.
bool MustWait(DungeonCore& core, Time now, proto::Traveller& traveller);

// Tells the holder of a parcel that has just come into it.
void RaiseDelivered(GameObject item, const Label& label);

}  // namespace realmkeep
