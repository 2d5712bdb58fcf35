#pragma once

// No part of the API. It is here so that the calls which handlers make most can be inlined.

#include <cstdint>
#include <vector>

#include "base/position.h"
#include "dungeon/schema/registry.h"

namespace realmkeep {

class DungeonCore;

namespace internal {

// What handlers touch of an object, again and again. It stands apart from the object's record so
// that more objects stay in the cache.
struct Presence {
  // The cell of its outermost holder.
  Position at;
  // Odd while the object is live, so one comparison checks a handle.
  uint32_t generation = 0;
  // An index into Presences::open_states; 0 until it is written, and again after the next commit.
  uint32_t open = 0;
};
static_assert(sizeof(Presence) == 20);

// The funnel has noted a write to these fields of that property's state since the last commit, so
// the next may go straight there.
struct OpenState {
  static constexpr uint32_t kClosed = UINT32_MAX;

  Message* state = nullptr;
  uint32_t fields = 0;
  uint32_t type = kClosed;
};

inline constexpr int kSlotBits = 26;

// One handler of one object. Nearly all fit in 32 bits, which keeps audiences small.
class Subscriber {
 public:
  Subscriber() = default;
  explicit Subscriber(uint64_t bits) : bits_(bits) {}
  // `rank` numbers the subscriptions to one event, from 1.
  Subscriber(uint32_t slot, uint32_t rank) : bits_(uint64_t{rank} << kSlotBits | slot) {}

  // It stands after a list, and has a rank that no other has.
  static Subscriber End() { return Subscriber(UINT64_MAX); }

  uint32_t slot() const { return bits_ & ((1 << kSlotBits) - 1); }
  uint64_t rank() const { return bits_ >> kSlotBits; }
  uint64_t bits() const { return bits_; }

 private:
  uint64_t bits_;
};

// The presences of one dungeon.
struct Presences {
  // Fails a check unless the calling thread is running that dungeon.
  void CheckOwner() const;

  const Presence& operator[](uint32_t slot) const {
#ifndef NDEBUG
    CheckOwner();
#endif
    return by_slot[slot];
  }

  std::vector<Presence> by_slot;
  // The first is always closed.
  std::vector<OpenState> open_states{OpenState()};
  DungeonCore* core = nullptr;
  // While there are any, every write must be noted.
  int savepoints = 0;
  // While this stands still, all who were gathered for an event may still be called.
  uint64_t upsets = 0;
};

}  // namespace internal
}  // namespace realmkeep
