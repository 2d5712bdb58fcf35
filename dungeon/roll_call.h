#pragma once

// No part of the API. It is here so that a native handler can be inlined into the loop that calls
// it, which is most of the cost of a small one.

#include <cstdint>

#include "dungeon/game_object.h"

namespace realmkeep::internal {

// Works through those who are to hear one event.
struct RollCall {
  // Says which property the current subscriber is.
  void Aim(const PropertyType* type, uint32_t type_number) {
    property.type_ = type;
    property.type_number_ = type_number;
  }

  // Calls `handle(property)` for the current subscriber, and for those that follow while they are
  // of the same rank and nothing has been upset. Leaves `current` at the last that it called.
  template <class Handle>
  Verdict CallRun(Handle handle) {
    const Presences& objects = *home;
    const uint64_t first_of_rank = current->bits() - current->slot();
    const uint64_t calm = upsets_when_gathered;
    PropertyRef self = property;
    if (self.type_ == nullptr) __builtin_unreachable();
    uint64_t slot = current->slot();
    for (const Subscriber* hearer = current;; current = hearer) {
      self.object_ = {&objects, static_cast<uint32_t>(slot), objects[slot].generation};
      if (handle(self) == Verdict::kCancel) return Verdict::kCancel;
      slot = (++hearer)->bits() - first_of_rank;
      if (slot >= uint64_t{1} << kSlotBits || objects.upsets != calm) return Verdict::kAllow;
    }
  }

  const Presences* home;
  const Subscriber* current;
  // There is a Subscriber::End here.
  const Subscriber* end;
  uint64_t upsets_when_gathered;
  PropertyRef property;
};

}  // namespace realmkeep::internal
