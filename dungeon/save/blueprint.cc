#include "dungeon/save/blueprint.h"

#include <algorithm>

#include "base/status.h"
#include "dungeon/save/store_codec.h"

namespace realmkeep {

void TakeBlueprint(const ObjectTable& table, const Tree& tree, Slot root, const TimeBase& time,
                   proto::Blueprint& out) {
  // The index of the latest object at each depth.
  absl::InlinedVector<uint32_t, 8> holders;
  tree.Walk(root, [&](Slot slot, int depth) {
    holders.resize(depth);
    proto::Object& object = *out.add_objects();
    EncodeObject(table, slot, time, object);
    if (const FieldStores* stores = table.StoresOf(slot))
      EncodeStores(*stores, *object.mutable_stores());
    if (depth > 0) object.set_parent(holders.back());
    holders.push_back(out.objects_size() - 1);
  });
}

absl::StatusOr<std::vector<Slot>> Materialize(const ObjectTable& table, Funnel& funnel,
                                              const proto::Blueprint& blueprint,
                                              const TimeBase& time, Position cell) {
  if (blueprint.objects().empty()) return Damaged("the blueprint is empty");
  std::vector<Slot> slots;
  slots.reserve(blueprint.objects_size());
  const auto make = [&](const proto::Object& object) -> absl::Status {
    const bool well_placed = slots.empty() ? !object.has_parent()
                                           : object.has_parent() && object.parent() < slots.size();
    if (!well_placed || object.cell()) return Damaged("the blueprint is no tree");
    if (table.Find(IdOf(object)) != kNoSlot) {
      return Damaged("{} is here already", IdOf(object).ToString());
    }
    RK_ASSIGN_OR_RETURN(NewObject decoded, DecodeObject(table.catalog(), object, time));
    const Slot parent = slots.empty() ? kNoSlot : slots[object.parent()];
    slots.push_back(funnel.Create(std::move(decoded), {parent, cell}));
    return absl::OkStatus();
  };
  for (const proto::Object& object : blueprint.objects()) {
    if (absl::Status made = make(object); !made.ok()) {
      if (!slots.empty()) funnel.Destroy(slots.front());
      return made;
    }
  }
  return slots;
}

void Address(const Destination& to, proto::Traveller& traveller, ObjectId sender) {
  traveller.set_x(to.at.x);
  traveller.set_y(to.at.y);
  traveller.set_z(to.at.z);
  if (!to.landmark.empty()) traveller.set_landmark(to.landmark);
  if (to.inside) {
    traveller.set_inside_high(to.inside.high);
    traveller.set_inside_low(to.inside.low);
  }
  if (sender) {
    traveller.set_sender_high(sender.high);
    traveller.set_sender_low(sender.low);
  }
}

void ShiftTimers(proto::Blueprint& blueprint, Duration elapsed) {
  for (proto::Object& object : *blueprint.mutable_objects()) {
    for (proto::Timer& timer : *object.mutable_timers()) {
      if (!timer.counts_downtime()) timer.set_due_us(timer.due_us() - elapsed.count());
    }
  }
}

proto::Blueprint DetachFrom(proto::Blueprint& blueprint, ObjectId id) {
  proto::Blueprint rest, part;
  // For each object, which of the two it has gone to, and its index there.
  std::vector<std::pair<proto::Blueprint*, uint32_t>> homes;
  for (proto::Object& object : *blueprint.mutable_objects()) {
    proto::Blueprint* home = &rest;
    if (object.has_parent() && IdOf(object) == id) {
      home = &part;
      object.clear_parent();
    } else if (object.has_parent()) {
      const auto [holders_home, index] = homes.at(object.parent());
      home = holders_home;
      object.set_parent(index);
    }
    homes.emplace_back(home, home->objects_size());
    *home->add_objects() = std::move(object);
  }
  blueprint.mutable_objects()->Swap(rest.mutable_objects());
  part.set_catalog_revision(blueprint.catalog_revision());
  return part;
}

}  // namespace realmkeep
