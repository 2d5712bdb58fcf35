#pragma once

// How properties come, change and go, and how objects go, with the events that this raises.

#include <span>

#include "dungeon/core.h"
#include "dungeon/schema/patch.h"

namespace realmkeep {

// Adds, edits or removes one property of a live object.
absl::Status ApplyPatch(DungeonCore& core, Slot slot, const Patch& patch);

void RemoveProperty(DungeonCore& core, Slot slot, const PropertyType& type);

void RemoveObject(DungeonCore& core, Slot slot, Cause cause, GameObject actor);

// Raises OnAdded for every property that these new objects have.
void RaiseAdded(DungeonCore& core, std::span<const Slot> slots);

// Sent to a property whose object has written to fields that it no longer has.
struct Outdated {};

// Raises Outdated wherever it is due, and has a handler.
void RaiseOutdated(DungeonCore& core, std::span<const Slot> slots);

// Raises OnAdded and OnEdited for what the objects' prototypes have gained and changed since the
// catalog's revision `since`.
void RaisePrototypeEdits(DungeonCore& core, std::span<const Slot> slots, uint32_t since);

}  // namespace realmkeep
