#include "dungeon/save/state_hash.h"

#include <bit>

#include "base/hash.h"
#include "dungeon/schema/patch.h"

namespace realmkeep {

static_assert(std::endian::native == std::endian::little, "numbers are hashed as they lie");

StateHash::StateHash(const DungeonCore& core, const TimeBase& time) : core_(core), time_(time) {
  RefreshAll();
}

bool StateHash::Refresh(Slot slot) {
  if (slot >= by_slot_.size()) by_slot_.resize(core_.table.slot_count());
  const uint64_t hash = core_.table.live(slot) ? HashOf(slot) : 0;
  const uint64_t before = std::exchange(by_slot_[slot], hash);
  sum_ += hash - before;
  return hash != before;
}

void StateHash::RefreshAll() {
  for (Slot slot = 0; slot < core_.table.slot_count(); ++slot) Refresh(slot);
}

uint64_t StateHash::value() const {
  const uint64_t parts[] = {sum_, core_.random_source.state(), core_.next_serial};
  return StableHash({reinterpret_cast<const char*>(parts), sizeof parts});
}

uint64_t StateHash::HashOf(Slot slot) {
  const ObjectRecord& record = core_.table[slot];
  // What is carried is not written to as its carrier moves.
  const Position at = record.parent == kNoSlot ? core_.table.at(slot) : Position();
  const int64_t head[] = {slot,
                          static_cast<int64_t>(core_.table.id(slot).high),
                          static_cast<int64_t>(core_.table.id(slot).low),
                          record.prototype,
                          record.parent,
                          core_.tree.Before(slot),
                          at.x,
                          at.y,
                          at.z};
  text_.assign(reinterpret_cast<const char*>(head), sizeof head);
  if (record.own != nullptr) AddOwnState(slot);
  return StableHash(text_);
}

void StateHash::AddOwnState(Slot slot) {
  const OwnState& own = *core_.table[slot].own.get();
  const Prototype& prototype = core_.table.PrototypeOf(slot);
  for (const PropertyState& property : own.properties) {
    const Prototype::Inherited* const base = prototype.Find(*property.type);
    if (property.state == (base != nullptr ? base->state.get() : nullptr)) continue;
    if (property.state == nullptr) {
      Add(~uint64_t{property.type->number});
      continue;
    }
    if (property.type->plain) {
      RK_CHECK(property.state->SerializeToString(&state_));
    } else {
      state_ = SerializeState(*property.state);
    }
    if (base != nullptr && state_ == base->serialized) continue;
    Add(property.type->number);
    Add(state_);
  }
  for (const Timer& timer : own.timers) {
    Add(timer.type->number);
    Add(timer.name);
    Add((timer.due - (timer.counts_downtime ? time_.unix_epoch : time_.zero)).count());
    Add(timer.period.count());
    Add(uint64_t{timer.stalled});
  }
  if (own.passport != nullptr) Add(own.passport->realm);
  if (own.stores == nullptr) return;
  for (const auto& [name, store] : *own.stores) {
    if (store.entries().empty()) continue;
    Add(name.type);
    Add(name.field);
    Add(store.hash());
  }
}

void StateHash::Add(uint64_t number) {
  text_.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void StateHash::Add(std::string_view bytes) {
  Add(bytes.size());
  text_ += bytes;
}

}  // namespace realmkeep
