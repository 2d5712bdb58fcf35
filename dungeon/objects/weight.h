#pragma once

// About how much memory objects take, for the realm's memory budget.

#include <cstddef>
#include <string_view>

#include "dungeon/objects/object_table.h"

namespace realmkeep {

// Its record, its presence, its id, and its share of the indexes.
inline constexpr size_t kBytesPerObject = 100;

struct Weight {
  // Of all that objects have of their own: fields, timers and stores.
  size_t state_bytes = 0;
  // The prototype whose objects take the most. It is empty for those that have none.
  std::string_view heaviest;
};

// What one object has of its own.
size_t WeighState(const ObjectTable& table, Slot slot);

// It visits every object.
Weight Weigh(const ObjectTable& table);

}  // namespace realmkeep
