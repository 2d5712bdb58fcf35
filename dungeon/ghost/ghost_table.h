#pragma once

#include <absl/container/node_hash_map.h>

#include <span>
#include <vector>

#include "dungeon/ghost/ghost.h"

namespace realmkeep::ghost {

// One connection's ghosts, and how each goes from state to state. It knows nothing of bytes.
class GhostTable {
 public:
  GhostTable(GhostChains& chains, Viewer& viewer) : chains_(chains), viewer_(viewer) {}
  GhostTable(const GhostTable&) = delete;
  GhostTable& operator=(const GhostTable&) = delete;
  ~GhostTable();

  // What is not included between the two calls leaves scope. Include is false if the object was
  // included before, or the scope is full.
  void BeginScope();
  bool Include(GameObject object, Slot slot, bool owned);
  void EndScope();

  void Mark(Ghost& ghost, Mask mask) {
    if (mask == 0 || !ghost.in_scope()) return;
    ghost.mask |= (mask & kWhole) != 0 ? kEverything : mask;
    Queue(ghost);
  }

  // Those with something to send. After sending, call Sweep.
  std::span<Ghost* const> pending() const { return pending_; }
  void Sweep();

  // A packet has taken all that was pending for the ghost.
  static Sent OnSent(Ghost& ghost, uint32_t packet);
  // Packets must be settled in the order in which they were sent. `later` is what those that
  // are still in flight carry of that ghost.
  void OnDelivered(const Sent& sent, uint32_t packet);
  void OnLost(const Sent& sent, uint32_t packet, Mask later);

  // What to call an object in `packet`; 0 unless the client is sure to know it by then.
  uint32_t IndexOf(ObjectId id, uint32_t packet) const;

  // What a client means by an index, given the last packet that it had applied. Nothing unless it
  // is ghosted, and was so by then.
  GameObject Resolve(uint32_t index, uint32_t seen) const;

 private:
  // A ghost in scope. Most stay there from one time to the next, and this says so without them.
  struct Member {
    GameObject object;
    Ghost* ghost = nullptr;
    Slot slot = kNoSlot;
    bool owned = false;
    bool is_included = false;
  };

  bool Admit(GameObject object, Slot slot, bool owned);
  Ghost& Add(ObjectId id);
  void Erase(Ghost& ghost);
  void Queue(Ghost& ghost) {
    if (!std::exchange(ghost.pending, true)) pending_.push_back(&ghost);
  }

  GhostChains& chains_;
  Viewer& viewer_;
  absl::node_hash_map<ObjectId, Ghost> by_id_;
  // While a scope is worked out, GhostChains::Scratch leads from their slots to them.
  std::vector<Member> members_;
  // Null where an index is free. Index 0 is never given.
  std::vector<Ghost*> by_index_{nullptr};
  std::vector<uint32_t> free_indexes_;
  std::vector<Ghost*> pending_;
  uint32_t scope_ = 0;
  size_t included_ = 0;
};

}  // namespace realmkeep::ghost
