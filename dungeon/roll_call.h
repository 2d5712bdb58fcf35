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
    const Subscriber* const last = end - 1;
    const uint64_t rank = current->rank();
    const uint64_t calm = upsets_when_gathered;
    PropertyRef self = property;
    for (const Subscriber* hearer = current;; current = ++hearer) {
      self.object_ = {&objects, hearer->slot(), objects[hearer->slot()].generation};
      if (handle(self) == Verdict::kCancel) return Verdict::kCancel;
      if (hearer == last || hearer[1].rank() != rank || objects.upsets != calm) {
        return Verdict::kAllow;
      }
    }
  }

  const Presences* home;
  const Subscriber* current;
  const Subscriber* end;
  uint64_t upsets_when_gathered;
  PropertyRef property;
};

}  // namespace realmkeep::internal
