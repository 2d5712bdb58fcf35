#include "dungeon/rules/lifetime.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "dungeon/border/chronicle.h"
#include "dungeon/events.h"

namespace realmkeep {
namespace {

bool IsParting(const DungeonCore& core, Slot slot, const PropertyType& type) {
  return std::ranges::find(core.parting, std::pair(slot, &type)) != core.parting.end();
}

// Settles who is to hear before any handler runs, so that a property which one of them adds is not
// told twice.
template <class Event>
void TellAllProperties(DungeonCore& core, std::span<const Slot> slots) {
  const EventId event = EventIdOf<Event>();
  std::vector<std::pair<Slot, const PropertyType*>> hearers;
  for (const Slot slot : slots) {
    for (const PropertyState& property : core.table.PropertiesOf(slot)) {
      if (property.state != nullptr && property.type->HandlerFor(event) != nullptr &&
          !IsParting(core, slot, *property.type)) {
        hearers.emplace_back(slot, property.type);
      }
    }
  }
  for (const auto& [slot, type] : hearers) core.dispatcher.TellProperty(Event{}, slot, *type);
}

template <class Event>
void TellObject(DungeonCore& core, Slot slot, const Event& event) {
  core.dispatcher.RaiseOn(EventIdOf<Event>(), &event, slot);
}

}  // namespace

absl::Status ApplyPatch(DungeonCore& core, Slot slot, const Patch& patch) {
  const PropertyType& type = *patch.type;
  if (patch.removed) {
    RemoveProperty(core, slot, type);
  } else if (const Message* state = core.table.StateOf(slot, type)) {
    if (patch.fields == 0) return absl::OkStatus();
    const std::unique_ptr<Message> next = patch.Over(SerializeState(*state));
    if (next == nullptr) return Invalid("that is no state of {}", type.name);
    core.funnel.Edit(slot, type, patch.fields).CopyFrom(*next);
    core.dispatcher.TellProperty(Edited{}, slot, type);
  } else {
    RK_ASSIGN_OR_RETURN(auto property, PatchedProperty(core.table.PrototypeOf(slot), patch));
    core.funnel.SetProperty(slot, type, std::move(property));
    core.dispatcher.TellProperty(Added{}, slot, type);
    TellObject(core, slot, PropertyAdded{type.name});
  }
  return absl::OkStatus();
}

void RemoveProperty(DungeonCore& core, Slot slot, const PropertyType& type) {
  // In both cases it is going already, and must hear of that only once.
  if (core.table[slot].doomed || IsParting(core, slot, type)) return;
  core.parting.emplace_back(slot, &type);
  core.dispatcher.TellProperty(Removed{}, slot, type);
  core.parting.pop_back();
  if (!core.table.live(slot) || core.table.StateOf(slot, type) == nullptr) return;
  core.funnel.EditTimers(slot, [&](std::vector<Timer>& timers) {
    std::erase_if(timers, [&](const Timer& timer) { return timer.type == &type; });
  });
  if (const FieldStores* stores = core.table.StoresOf(slot)) {
    for (const auto& [name, store] : *stores) {
      if (name.type == type.number) core.funnel.ClearStore(slot, name);
    }
  }
  const bool needs_tombstone = core.table.PrototypeOf(slot).Find(type) != nullptr;
  core.funnel.SetProperty(slot, type, {.type = needs_tombstone ? &type : nullptr});
  if (core.table[slot].is_cell) core.idle_cells.push_back(slot);
  TellObject(core, slot, PropertyRemoved{type.name});
}

void RemoveObject(DungeonCore& core, Slot slot, Cause cause, GameObject actor) {
  if (core.table[slot].removing) return;
  core.funnel.SetRemoving(slot, /*doomed=*/false);
  core.dispatcher.Tell(Removing{core.Handle(slot), cause, actor}, core.table.at(slot));
  if (!core.table.live(slot)) return;

  // From here on nothing enters or leaves the subtree, so OnRemoved is the last word.
  std::vector<Slot> doomed = core.tree.Subtree(slot);
  std::erase_if(doomed, [&](Slot member) { return core.table[member].doomed; });
  for (const Slot member : doomed) core.funnel.SetRemoving(member, /*doomed=*/true);
  TellAllProperties<Removed>(core, doomed);
  if (!core.table.live(slot)) return;

  Chronicle(TraceEvent::kRemoved, core.Handle(slot), {cause, actor});
  core.travel.NoteDestroyed(slot);
  core.funnel.Destroy(slot);
}

void RaiseAdded(DungeonCore& core, std::span<const Slot> slots) {
  TellAllProperties<Added>(core, slots);
}

void RaiseOutdated(DungeonCore& core, std::span<const Slot> slots) {
  std::vector<std::pair<Slot, const PropertyType*>> outdated;
  for (const Slot slot : slots) {
    for (const PropertyState& property : core.table.PropertiesOf(slot)) {
      if ((property.written & property.type->dropped_fields) == 0) continue;
      outdated.emplace_back(slot, property.type);
    }
  }
  for (const auto& [slot, type] : outdated) core.dispatcher.TellProperty(Outdated{}, slot, *type);
}

void RaisePrototypeEdits(DungeonCore& core, std::span<const Slot> slots, uint32_t since) {
  for (const Slot slot : slots) {
    for (const Prototype::Inherited& inherited : core.table.PrototypeOf(slot).inherited) {
      if (inherited.edited_in <= since) continue;
      const OwnState* own = core.table[slot].own.get();
      const PropertyState* entry = own != nullptr ? own->Find(*inherited.type) : nullptr;
      if (inherited.added_in > since && (entry == nullptr || !entry->added)) {
        core.dispatcher.TellProperty(Added{}, slot, *inherited.type);
      } else {
        core.dispatcher.TellProperty(Edited{}, slot, *inherited.type);
      }
    }
  }
}

}  // namespace realmkeep
