#include "dungeon/objects/tree.h"

#include <algorithm>

namespace realmkeep {

void Tree::Link(Slot slot, const Location& location, Slot next) {
  ObjectRecord& record = table_[slot];
  if (record.is_cell) [[unlikely]]
    return void(cell_objects_[location.at] = slot);
  record.parent = location.parent;
  record.next = next;
  record.previous = slot;
  Slot* const first = location.parent != kNoSlot ? &table_[location.parent].first_child
                                                 : first_on_.Insert(location.at, slot);
  if (first == nullptr) return;
  if (*first == kNoSlot) {
    *first = slot;
    return;
  }
  record.previous = std::exchange(table_[next != kNoSlot ? next : *first].previous, slot);
  (next == *first ? *first : table_[record.previous].next) = slot;
}

void Tree::Unlink(Slot slot) {
  ObjectRecord& record = table_[slot];
  if (record.is_cell) [[unlikely]]
    return void(cell_objects_.erase(table_.at(slot)));
  if (record.parent == kNoSlot && record.previous == slot) {
    first_on_.Erase(table_.at(slot));
  } else {
    Slot& first = record.parent != kNoSlot ? table_[record.parent].first_child
                                           : *first_on_.Find(table_.at(slot));
    table_[record.next != kNoSlot ? record.next : first].previous = record.previous;
    (slot == first ? first : table_[record.previous].next) = record.next;
  }
  record.parent = record.next = record.previous = kNoSlot;
}

Slot Tree::FirstOn(Position cell) const {
  const Slot* const first = first_on_.Find(cell);
  return first != nullptr ? *first : kNoSlot;
}

Slot Tree::CellObject(Position cell) const {
  const auto found = cell_objects_.find(cell);
  return found == cell_objects_.end() ? kNoSlot : found->second;
}

std::vector<Slot> Tree::Subtree(Slot root) const {
  std::vector<Slot> slots;
  Walk(root, [&](Slot slot, int /*depth*/) { slots.push_back(slot); });
  return slots;
}

bool Tree::IsWithin(Slot slot, Slot root) const {
  while (slot != root && slot != kNoSlot) slot = table_[slot].parent;
  return slot == root;
}

int Tree::DepthOf(Slot slot) const {
  int depth = 0;
  for (; table_[slot].parent != kNoSlot; slot = table_[slot].parent) ++depth;
  return depth;
}

int Tree::HeightOf(Slot slot) const {
  int height = 0;
  Walk(slot, [&](Slot /*slot*/, int depth) { height = std::max(height, depth); });
  return height;
}

}  // namespace realmkeep
