#include "dungeon/save/swap_catalog.h"

#include <utility>
#include <vector>

#include "dungeon/save/object_codec.h"

namespace realmkeep {
namespace {

// Takes an object's own state through its saved form, so that a reload and a boot cannot differ.
// True if it has kept all of its timers.
bool RemakeOwnState(ObjectTable& table, Slot slot, const Catalog& next, Time now, StatePool& pool) {
  const TimeBase time{now, now};
  proto::Object saved;
  EncodeObject(table, slot, time, saved);
  absl::StatusOr<NewObject> remade = DecodeObject(next, saved, time, &pool);
  RK_CHECK(remade.ok());
  if (table[slot].own->stores != nullptr) {
    if (remade->own == nullptr) remade->own = OwnStatePtr(next[remade->prototype]);
    remade->own.Mutable().stores = std::move(table.Own(slot).stores);
  }
  const OwnState* own = (table[slot].own = std::move(remade->own)).get();
  table.Close(slot);
  return saved.timers_size() == (own != nullptr ? std::ssize(own->timers) : 0);
}

}  // namespace

void SwapCatalog(DungeonCore& core, std::shared_ptr<const Catalog> next) {
  ObjectTable& table = core.table;
  std::vector<Slot> lost_timers;
  StatePool pool;
  for (Slot slot = 0; slot < table.slot_count(); ++slot) {
    if (table[slot].own != nullptr && !RemakeOwnState(table, slot, *next, core.now, pool)) {
      lost_timers.push_back(slot);
    }
  }
  // It is of the old scripts.
  core.script_state.reset();
  if (!std::exchange(core.overruns.entries, {}).empty()) ++core.overruns.changes;
  core.ForgetHorizon();
  core.subscribers = Subscribers(next->types().subscriptions());
  core.timers = {};
  table.set_catalog(*next);
  core.catalog = std::move(next);
  for (Slot slot = 0; slot < table.slot_count(); ++slot) {
    if (table.live(slot)) core.funnel.Index(slot);
  }
  // They must go from the save too, or they would be back if the property ever were.
  for (const Slot slot : lost_timers) core.funnel.EditTimers(slot, [](std::vector<Timer>&) {});
}

}  // namespace realmkeep
