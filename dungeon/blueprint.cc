#include "dungeon/blueprint.h"

#include <algorithm>

#include "dungeon/object_codec.h"

namespace realmkeep {

void TakeBlueprint(const DungeonCore& core, Slot root, const TimeBase& time,
                   proto::Blueprint& out) {
  out.set_catalog_revision(core.catalog_revision);
  // The index of the latest object at each depth.
  absl::InlinedVector<uint32_t, 8> holders;
  core.tree.Walk(root, [&](Slot slot, int depth) {
    holders.resize(depth);
    proto::Object& object = *out.add_objects();
    EncodeObject(core.table, slot, time, object);
    if (depth > 0) object.set_parent(holders.back());
    holders.push_back(out.objects_size() - 1);
  });
}

absl::StatusOr<std::vector<Slot>> Materialize(DungeonCore& core, const proto::Blueprint& blueprint,
                                              const TimeBase& time, Position cell) {
  if (blueprint.objects().empty()) return Damaged("the blueprint is empty");
  std::vector<Slot> slots;
  slots.reserve(blueprint.objects_size());
  const auto make = [&](const proto::Object& object) -> absl::Status {
    const bool well_placed = slots.empty() ? !object.has_parent()
                                           : object.has_parent() && object.parent() < slots.size();
    if (!well_placed || object.cell()) return Damaged("the blueprint is no tree");
    if (core.table.Find(IdOf(object)) != kNoSlot) {
      return Damaged("{} is here already", IdOf(object).ToString());
    }
    RK_ASSIGN_OR_RETURN(NewObject decoded, DecodeObject(*core.catalog, object, time));
    const Slot parent = slots.empty() ? kNoSlot : slots[object.parent()];
    slots.push_back(core.funnel.Create(std::move(decoded), {parent, cell}));
    return absl::OkStatus();
  };
  for (const proto::Object& object : blueprint.objects()) {
    if (absl::Status made = make(object); !made.ok()) {
      if (!slots.empty()) core.funnel.Destroy(slots.front());
      return made;
    }
  }
  return slots;
}

}  // namespace realmkeep
