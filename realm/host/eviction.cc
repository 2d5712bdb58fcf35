#include "realm/host/eviction.h"

#include "dungeon/objects/traits.h"
#include "realm/store/saved_realm.h"

namespace realmkeep {

void Eviction::Sweep(HostedDungeon& dungeon) {
  DungeonCore& core = dungeon.core;
  found_any_ = held_up_ = false;
  if (!failure_.ok()) return;
  const std::vector<ObjectId> visitors = FindVisitors(core.table);
  found_any_ = !visitors.empty();
  const auto on_outcome = [this](const absl::Status& outcome) { OnOutcome(outcome); };
  dungeon.Activate(
      [&] {
        for (const ObjectId id : visitors) core.travel.Expel(core.Find(id), exit_, on_outcome);
      },
      [&](proto::Trigger& trigger) {
        proto::Trigger::Eviction& eviction = *trigger.mutable_eviction();
        for (const ObjectId id : visitors) SetId(id, *eviction.add_visitors());
        *eviction.mutable_exit() = ExitTo(exit_);
      });
}

std::vector<ObjectId> Eviction::FindVisitors(const ObjectTable& table) const {
  const auto is_visitor = [&](Slot slot) {
    return !natives_.Has(table.id(slot)) || IsMixed(table, slot);
  };
  std::vector<ObjectId> visitors;
  for (Slot slot = 0; slot < table.slot_count(); ++slot) {
    if (!table.live(slot) || !is_visitor(slot)) continue;
    Slot holder = table[slot].parent;
    while (holder != kNoSlot && !is_visitor(holder)) holder = table[holder].parent;
    if (holder == kNoSlot) visitors.push_back(table.id(slot));
  }
  return visitors;
}

void Eviction::OnOutcome(const absl::Status& outcome) {
  if (absl::IsUnavailable(outcome)) {
    held_up_ = true;
  } else {
    failure_.Update(outcome);
  }
}

}  // namespace realmkeep
