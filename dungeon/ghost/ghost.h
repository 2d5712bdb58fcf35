#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <vector>

#include "dungeon/game_object.h"
#include "dungeon/objects/object_table.h"

namespace realmkeep::ghost {

class Viewer;

// Parts of an object's state.
using Mask = uint64_t;

// All else, and which properties there are.
inline constexpr Mask kWhole = 1;
inline constexpr Mask kPlace = 2;
inline constexpr Mask kEverything = ~Mask{0};

// Types that share a bit are sent together.
inline Mask MaskOf(const PropertyType& type) { return Mask{4} << type.number % 62; }

// What one connection has been sent of one object.
struct Ghost {
  enum State : uint8_t { kNotYetGhosted, kGhosting, kGhosted, kToBeKilled, kBeingKilled };

  struct Sent {
    uint32_t packet;
    Mask mask;
  };

  bool in_scope() const { return state < kToBeKilled; }

  Viewer* viewer = nullptr;
  ObjectId id;
  // Both are for while it is in scope.
  GameObject object;
  Slot slot = kNoSlot;

  uint32_t index = 0;
  State state = kNotYetGhosted;
  // The packet that brought it to kGhosting or kBeingKilled; 0 while the client cannot know of it.
  uint32_t changed_in = 0;
  // It is the connection's character, or inside that.
  bool owned = false;

  // What is yet to be sent, and how many packets have left without it.
  Mask mask = 0;
  uint32_t skips = 0;
  // Oldest first.
  absl::InlinedVector<Sent, 2> in_flight;

  // For GhostTable.
  bool pending = false;
  uint32_t scoped_in = 0;

  // For GhostChains.
  Ghost* previous = nullptr;
  Ghost* next = nullptr;
};

// Leads from each object of a dungeon straight to its ghosts.
class GhostChains {
 public:
  Ghost* First(Slot slot) const { return slot < first_.size() ? first_[slot] : nullptr; }

  void Link(Ghost& ghost, Slot slot) {
    if (slot >= first_.size()) first_.resize(slot + 1);
    ghost.slot = slot;
    ghost.previous = nullptr;
    ghost.next = std::exchange(first_[slot], &ghost);
    if (ghost.next != nullptr) ghost.next->previous = &ghost;
  }

  void Unlink(Ghost& ghost) {
    if (ghost.slot == kNoSlot) return;
    (ghost.previous != nullptr ? ghost.previous->next : first_[ghost.slot]) = ghost.next;
    if (ghost.next != nullptr) ghost.next->previous = ghost.previous;
    ghost.slot = kNoSlot;
  }

 private:
  std::vector<Ghost*> first_;
};

}  // namespace realmkeep::ghost
