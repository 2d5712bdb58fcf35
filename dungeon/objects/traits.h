#pragma once

// What an object's properties say of it through their internal::Traits.

#include <span>
#include <string_view>

#include "dungeon/objects/object_table.h"

namespace realmkeep {

// Characters have a trace whatever their properties.
bool IsTraced(ObjectId id, std::span<const PropertyState> properties);

// Its prototype's name, if no property gives it one. It lasts until the next write.
std::string_view LabelOf(const ObjectTable& table, Slot slot);

bool IsMixed(const ObjectTable& table, Slot slot);

// Whether it is a wall if it keeps others out of its cell, rather than one of a crowd.
bool StandsFirm(const ObjectTable& table, Slot slot);
bool StandsFirm(std::span<const PropertyState> properties);

// How many more parcels it would take, up to limits::kMaxParcelsPerBatch.
size_t RoomIn(const ObjectTable& table, Slot slot);

}  // namespace realmkeep
