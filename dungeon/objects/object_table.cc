#include "dungeon/objects/object_table.h"

#include "base/check.h"

namespace realmkeep {
namespace {

// Or a dungeon's first monster would move its whole table, and the allocator would keep the old.
size_t WithSpare(size_t slots) { return slots + slots / 32; }

}  // namespace

ObjectTable::ObjectTable(const Catalog& catalog, DungeonCore& core)
    : catalog_(&catalog), presences_{.core = &core}, by_id_(0, ById{&records_}, ById{&records_}) {}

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
  records_[slot] = {.dirty = records_[slot].dirty};
  presences_.by_slot[slot] = {.generation = generation(slot) + 1};
  free_.push(slot);
}

void ObjectTable::ReserveSlots(size_t slots) {
  records_.reserve(slots);
  presences_.by_slot.reserve(slots);
}

void ObjectTable::Reserve(size_t more) {
  ReserveSlots(WithSpare(live_count() + more));
  by_id_.reserve(live_count() + more);
}

void ObjectTable::Restore(size_t slots, size_t used) {
  ReserveSlots(WithSpare(slots));
  records_.resize(slots);
  presences_.by_slot.resize(slots);
  by_id_.reserve(used);
}

void ObjectTable::FreeUnused() {
  for (Slot slot = 0; slot < slot_count(); ++slot) {
    if (!live(slot)) free_.push(slot);
  }
}

bool ObjectTable::Enter(Slot slot) {
  return presences_.by_slot[slot].live = by_id_.insert(slot).second;
}

void ObjectTable::Leave(Slot slot) {
  by_id_.erase(slot);
  presences_.by_slot[slot].live = false;
  presences_.by_slot[slot].open_state = nullptr;
}

const FieldStore* ObjectTable::FindStore(Slot slot, StoreName name) const {
  const FieldStores* stores = StoresOf(slot);
  if (stores == nullptr) return nullptr;
  const auto found = stores->find(name);
  return found != stores->end() ? &found->second : nullptr;
}

Slot ObjectTable::Find(ObjectId id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? kNoSlot : *found;
}

}  // namespace realmkeep
