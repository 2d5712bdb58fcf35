#include "dungeon/objects/object_table.h"

#include "base/check.h"

namespace realmkeep {
namespace {

// Or a dungeon's first monster would move its whole table, and the allocator would keep the old.
size_t WithSpare(size_t slots) { return slots + slots / 32; }

}  // namespace

ObjectTable::ObjectTable(const Catalog& catalog, DungeonId dungeon, DungeonCore& core)
    : catalog_(&catalog),
      presences_{.core = &core},
      ids_(dungeon),
      by_id_(0, ById{this}, ById{this}) {}

Slot ObjectTable::Allocate() {
  if (!free_.empty()) {
    const Slot slot = free_.top();
    free_.pop();
    return slot;
  }
  // Doubling would leave a large world with half of its memory unused.
  if (records_.size() == records_.capacity()) ReserveSlots(records_.size() * 9 / 8 + 16);
  RK_CHECK(records_.size() < kSlotLimit);
  records_.emplace_back();
  presences_.by_slot.emplace_back();
  return slot_count() - 1;
}

void ObjectTable::Free(Slot slot) {
  ids_.Release(records_[slot].id_key);
  records_[slot] = {.dirty = records_[slot].dirty};
  presences_.by_slot[slot] = {.generation = generation(slot) + 1, .open = presence(slot).open};
  free_.push(slot);
}

void ObjectTable::ReserveSlots(size_t slots) {
  records_.reserve(slots);
  presences_.by_slot.reserve(slots);
}

void ObjectTable::Reserve(size_t more) { ReserveSlots(WithSpare(live_count() + more)); }

void ObjectTable::Restore(size_t slots) {
  ReserveSlots(WithSpare(slots));
  records_.resize(slots);
  presences_.by_slot.resize(slots);
}

void ObjectTable::FreeUnused() {
  for (Slot slot = 0; slot < slot_count(); ++slot) {
    if (!live(slot)) free_.push(slot);
  }
}

bool ObjectTable::Enter(Slot slot) {
  const bool is_new = IsAtItsSerial(slot)
                          ? Find(id(slot)) == kNoSlot
                          : FindAtSerial(id(slot)) == kNoSlot && by_id_.insert(slot).second;
  if (!is_new) return false;
  presence(slot).generation |= kLive;
  ++live_count_;
  return true;
}

void ObjectTable::Leave(Slot slot) {
  if (!IsAtItsSerial(slot)) by_id_.erase(slot);
  presence(slot).generation &= ~kLive;
  --live_count_;
  Close(slot);
}

void ObjectTable::Open(Slot slot, const OpenState& open) {
  uint32_t& index = presence(slot).open;
  if (index == 0) {
    index = presences_.open_states.size();
    presences_.open_states.emplace_back();
  }
  presences_.open_states[index] = open;
}

void ObjectTable::CloseAll(std::span<const Slot> slots) {
  constexpr size_t kMostKept = 64;
  for (const Slot slot : slots) presence(slot).open = 0;
  presences_.open_states.resize(1);
  if (presences_.open_states.capacity() > kMostKept) presences_.open_states.shrink_to_fit();
}

const FieldStore* ObjectTable::FindStore(Slot slot, StoreName name) const {
  const FieldStores* stores = StoresOf(slot);
  if (stores == nullptr) return nullptr;
  const auto found = stores->find(name);
  return found != stores->end() ? &found->second : nullptr;
}

Slot ObjectTable::FindAtSerial(ObjectId id) const {
  const Slot slot = ids_.SerialOf(id);
  return slot < slot_count() && IsAtItsSerial(slot) && live(slot) ? slot : kNoSlot;
}

Slot ObjectTable::Find(ObjectId id) const {
  if (const Slot slot = FindAtSerial(id); slot != kNoSlot) return slot;
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? kNoSlot : *found;
}

}  // namespace realmkeep
