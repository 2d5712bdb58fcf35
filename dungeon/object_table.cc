#include "dungeon/object_table.h"

#include <algorithm>
#include <utility>

namespace realmkeep {

OwnState::OwnState(const Prototype& prototype) {
  properties.reserve(prototype.properties.size());
  for (const PropertyState& shared : prototype.properties) {
    properties.push_back({shared.type, shared.state});
  }
}

PropertyState OwnState::Exchange(const PropertyType& type, PropertyState next) {
  if (PropertyState* present = Find(type)) {
    PropertyState old = std::exchange(*present, std::move(next));
    if (present->type == nullptr) properties.erase(present);
    return old;
  }
  if (next.type != nullptr) {
    const auto later = [&](const PropertyState& other) { return other.type->name > type.name; };
    properties.insert(std::ranges::find_if(properties, later), std::move(next));
  }
  return {};
}

ObjectTable::ObjectTable(const Catalog& catalog)
    : catalog_(catalog), by_id_(0, ById{&records_}, ById{&records_}) {}

Slot ObjectTable::Allocate() {
  if (!free_.empty()) {
    const Slot slot = free_.top();
    free_.pop();
    return slot;
  }
  // Doubling would leave a large world with half of its memory unused.
  if (records_.size() == records_.capacity()) records_.reserve(records_.size() * 9 / 8 + 16);
  records_.emplace_back();
  return slot_count() - 1;
}

void ObjectTable::Free(Slot slot) {
  ObjectRecord& record = records_[slot];
  record = {.generation = record.generation + 1, .dirty = record.dirty};
  free_.push(slot);
}

void ObjectTable::Reserve(size_t more) {
  records_.reserve(live_count() + more);
  by_id_.reserve(live_count() + more);
}

void ObjectTable::Restore(size_t slots, size_t used) {
  records_.resize(slots);
  by_id_.reserve(used);
}

void ObjectTable::FreeUnused() {
  for (Slot slot = 0; slot < slot_count(); ++slot) {
    if (!records_[slot].live) free_.push(slot);
  }
}

bool ObjectTable::Enter(Slot slot) { return records_[slot].live = by_id_.insert(slot).second; }

void ObjectTable::Leave(Slot slot) {
  by_id_.erase(slot);
  records_[slot].live = false;
}

Slot ObjectTable::Find(ObjectId id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? kNoSlot : *found;
}

}  // namespace realmkeep
