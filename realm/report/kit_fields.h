#pragma once

// What the standard kit makes of an object as it is built, which a dungeon file therefore leaves
// unsaid, or says in another way.

#include <map>
#include <string>

#include "dungeon/core.h"
#include "proto/value.pb.h"

namespace realmkeep {

// Whether the kit adds that property to the object, and takes it off, by itself.
bool IsManagedByKit(const DungeonCore& core, Slot slot, const PropertyType& type);

// Whether a spawner of this dungeon would make another in its place.
bool IsOffspring(const DungeonCore& core, Slot slot);

// Takes `fields`, which are those in which a property of the object differs from `base`, and makes
// them what a file must say for the object to come out as it is.
void AllowForKit(const DungeonCore& core, Slot slot, const PropertyType& type, const Message& base,
                 std::map<std::string, proto::Value>& fields);

}  // namespace realmkeep
