#include "dungeon/tree.h"

#include <algorithm>

namespace realmkeep {

void Tree::Link(Slot slot, Location location, Slot next) {
  ObjectRecord& record = table_[slot];
  if (record.is_cell) {
    cell_objects_[location.at] = slot;
    return;
  }
  Slot* first = nullptr;
  if (location.parent != kNoSlot) {
    first = &table_[location.parent].first_child;
  } else {
    std::unique_ptr<Chunk>& chunk = chunks_[ChunkOf(location.at)];
    if (chunk == nullptr) chunk = std::make_unique<Chunk>();
    ++chunk->objects;
    first = &chunk->first[CellInChunk(location.at)];
  }

  record.parent = location.parent;
  record.next = next;
  if (*first == kNoSlot) {
    *first = record.previous = slot;
    return;
  }
  record.previous = std::exchange(table_[next != kNoSlot ? next : *first].previous, slot);
  (next == *first ? *first : table_[record.previous].next) = slot;
}

void Tree::Unlink(Slot slot) {
  ObjectRecord& record = table_[slot];
  if (record.is_cell) {
    cell_objects_.erase(record.at);
    return;
  }
  Slot* first = nullptr;
  if (record.parent != kNoSlot) {
    first = &table_[record.parent].first_child;
  } else if (const auto chunk = chunks_.find(ChunkOf(record.at)); --chunk->second->objects > 0) {
    first = &chunk->second->first[CellInChunk(record.at)];
  } else {
    chunks_.erase(chunk);
  }

  if (first != nullptr) {
    table_[record.next != kNoSlot ? record.next : *first].previous = record.previous;
    (slot == *first ? *first : table_[record.previous].next) = record.next;
  }
  record.parent = record.next = record.previous = kNoSlot;
}

Slot Tree::FirstOn(Position cell) const {
  const auto chunk = chunks_.find(ChunkOf(cell));
  return chunk == chunks_.end() ? kNoSlot : chunk->second->first[CellInChunk(cell)];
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
