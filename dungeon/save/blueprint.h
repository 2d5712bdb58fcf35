#pragma once

// An object with its descendants, their properties and their timers, as plain data.

#include <vector>

#include "dungeon/save/object_codec.h"

namespace realmkeep {

// It leaves the catalog's revision to the caller.
void TakeBlueprint(const ObjectTable& table, const Tree& tree, Slot root, const TimeBase& time,
                   proto::Blueprint& out);

// Makes the objects on a cell, with no events, and returns their slots, the root's first. An
// unsound blueprint makes none.
absl::StatusOr<std::vector<Slot>> Materialize(const ObjectTable& table, Funnel& funnel,
                                              const proto::Blueprint& blueprint,
                                              const TimeBase& time, Position cell);

void Address(const Destination& to, proto::Traveller& traveller, ObjectId sender = {});

// Has its timers count from `elapsed` after the moment that they counted from.
void ShiftTimers(proto::Blueprint& blueprint, Duration elapsed);

// Takes the object `id` out of a sound blueprint, with all that it holds. The result is empty
// unless the blueprint has that object, and below its root.
proto::Blueprint DetachFrom(proto::Blueprint& blueprint, ObjectId id);

}  // namespace realmkeep
