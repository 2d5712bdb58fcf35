#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <span>
#include <utility>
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

// What one connection has been sent of one object. In a crowd there are as many as players squared,
// so what each change touches comes first.
struct Ghost {
  enum State : uint8_t { kNotYetGhosted, kGhosting, kGhosted, kToBeKilled, kBeingKilled };

  bool in_scope() const { return state < kToBeKilled; }

  Viewer* viewer = nullptr;

  // What is yet to be sent, and how many packets have left without it.
  Mask mask = 0;
  uint32_t skips = 0;

  // For while it is in scope, like `object`.
  Slot slot = kNoSlot;
  uint32_t index = 0;
  State state = kNotYetGhosted;
  // It is the connection's character, or inside that.
  bool owned = false;
  // For GhostTable, like `scoped_in`.
  bool pending = false;

  // The packet that brought it to kGhosting or kBeingKilled; 0 while the client cannot know of it.
  uint32_t changed_in = 0;
  uint32_t scoped_in = 0;
  // For GhostChains.
  uint32_t place_in_chain = 0;
  ObjectId id;
  GameObject object;
};

// What one packet has carried of a ghost.
struct Sent {
  Ghost* ghost;
  Mask mask;
  // It has brought the ghost to kGhosting or kBeingKilled.
  bool changed_state;
};

// Leads from each object of a dungeon straight to its ghosts. They are listed, and not linked, so
// that the cache misses of a crowd overlap.
class GhostChains {
 public:
  // It lasts until the next Link or Unlink.
  std::span<Ghost* const> Of(Slot slot) const {
    const auto found = by_slot_.find(slot);
    return found != by_slot_.end() ? std::span(found->second) : std::span<Ghost* const>();
  }

  void Link(Ghost& ghost, Slot slot) {
    Chain& chain = by_slot_[slot];
    ghost.slot = slot;
    ghost.place_in_chain = chain.size();
    chain.push_back(&ghost);
  }

  void Unlink(Ghost& ghost) {
    if (ghost.slot == kNoSlot) return;
    const auto found = by_slot_.find(std::exchange(ghost.slot, kNoSlot));
    Chain& chain = found->second;
    chain.back()->place_in_chain = ghost.place_in_chain;
    chain[ghost.place_in_chain] = chain.back();
    chain.pop_back();
    if (chain.empty()) by_slot_.erase(found);
  }

  // A number for each slot, for any GhostTable to use while it works out its scope.
  uint32_t& Scratch(Slot slot) {
    if (slot >= scratch_.size()) scratch_.resize(slot + 1);
    return scratch_[slot];
  }

 private:
  using Chain = absl::InlinedVector<Ghost*, 3>;

  absl::flat_hash_map<Slot, Chain> by_slot_;
  std::vector<uint32_t> scratch_;
};

}  // namespace realmkeep::ghost
