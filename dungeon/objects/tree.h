#pragma once

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "dungeon/objects/cell_map.h"
#include "dungeon/objects/object_table.h"

namespace realmkeep {

// Inside `parent`, or if there is none, on the cell `at`.
struct Location {
  Slot parent = kNoSlot;
  Position at;
};

// What is inside what: a forest whose roots are the cells of the grid. It keeps the links in the
// table's records, and knows no rules.
class Tree {
 public:
  explicit Tree(ObjectTable& table) : table_(table) {}

  // Puts an object before its sibling `next`, or last. It does not set `at`.
  void Link(Slot slot, const Location& location, Slot next = kNoSlot);
  void Unlink(Slot slot);

  // Does both, if the object stands alone on its cell and CellMap::Shift can.
  bool Shift(Slot slot, const Stride& stride) {
    const ObjectRecord& record = table_[slot];
    return record.parent == kNoSlot && record.previous == slot && first_on_.Shift(stride);
  }

  // Starts to fetch what linking an object to this cell will touch.
  void Prefetch(const Position& cell) const {
    if (!first_on_.empty()) first_on_.Prefetch(ChunkOf(cell), CellOf(cell));
  }

  // The first object on a cell, or kNoSlot.
  Slot FirstOn(Position cell) const;

  // The object that bears a cell's own properties, or kNoSlot.
  Slot CellObject(Position cell) const;

  // The sibling before this one, or kNoSlot.
  Slot Before(Slot slot) const {
    const Slot previous = table_[slot].previous;
    return previous != kNoSlot && table_[previous].next == slot ? previous : kNoSlot;
  }

  // Calls `visit(slot, depth)` for `root`, at depth 0, and its descendants: parents first, siblings
  // in order. It must not change links.
  template <class Visit>
  void Walk(Slot root, Visit visit) const {
    int depth = 0;
    for (Slot slot = root;;) {
      visit(slot, depth);
      if (table_[slot].first_child != kNoSlot) {
        slot = table_[slot].first_child;
        ++depth;
        continue;
      }
      for (; slot != root && table_[slot].next == kNoSlot; --depth) slot = table_[slot].parent;
      if (slot == root) return;
      slot = table_[slot].next;
    }
  }

  std::vector<Slot> Subtree(Slot root) const;

  // Whether `slot` is `root` or inside it.
  bool IsWithin(Slot slot, Slot root) const;

  // How many objects hold this one, and how many levels it holds.
  int DepthOf(Slot slot) const;
  int HeightOf(Slot slot) const;

 private:
  ObjectTable& table_;
  // The first object on each cell.
  CellMap first_on_;
  absl::flat_hash_map<Position, Slot> cell_objects_;
};

}  // namespace realmkeep
