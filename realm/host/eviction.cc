#include "realm/host/eviction.h"

#include "dungeon/objects/traits.h"

namespace realmkeep {

void Eviction::Sweep(DungeonCore& core) {
  found_any_ = held_up_ = false;
  if (!failure_.ok()) return;
  const ObjectTable& table = core.table;
  const auto is_visitor = [&](Slot slot) {
    return !natives_.Has(table[slot].id) || IsMixed(table, slot);
  };
  for (Slot slot = 0; slot < table.slot_count(); ++slot) {
    if (!table.live(slot) || !is_visitor(slot)) continue;
    Slot holder = table[slot].parent;
    while (holder != kNoSlot && !is_visitor(holder)) holder = table[holder].parent;
    if (holder != kNoSlot) continue;
    found_any_ = true;
    core.travel.Expel(core.Handle(slot), exit_,
                      [this](const absl::Status& outcome) { OnOutcome(outcome); });
  }
}

void Eviction::OnOutcome(const absl::Status& outcome) {
  if (absl::IsUnavailable(outcome)) {
    held_up_ = true;
  } else {
    failure_.Update(outcome);
  }
}

}  // namespace realmkeep
