#include "dungeon/rules/parcels.h"

#include <algorithm>
#include <vector>

#include "base/status.h"
#include "dungeon/core.h"
#include "dungeon/events.h"
#include "dungeon/objects/character.h"
#include "dungeon/objects/traits.h"
#include "dungeon/rules/movement.h"
#include "dungeon/rules/packs.h"
#include "dungeon/save/blueprint.h"
#include "dungeon/save/object_codec.h"

namespace realmkeep {
namespace {

int HeightOf(const proto::Blueprint& blueprint) {
  std::vector<int> depths;
  for (const proto::Object& object : blueprint.objects())
    depths.push_back(object.has_parent() ? depths.at(object.parent()) + 1 : 0);
  return std::ranges::max(depths);
}

bool CanEverHold(const DungeonCore& core, Slot holder, const proto::Blueprint& parcel) {
  return !core.table[holder].is_cell &&
         core.tree.DepthOf(holder) + 1 + HeightOf(parcel) <= limits::kMaxContainmentDepth;
}

// As CarrierOf, outside an activation.
bool IsInCharacter(const DungeonCore& core, Slot slot) {
  return slot != kNoSlot &&
         (IsCharacter(core.table.id(slot)) || IsInCharacter(core, core.table[slot].parent));
}

// A traveller must be an object to be asked whether it needs room, so it is made and then undone.
bool HasRoomFor(DungeonCore& core, Time now, Slot holder, const proto::Blueprint& traveller) {
  if (RoomIn(core.table, holder) > 0) return true;
  if (traveller.objects_size() > 1) return false;
  bool joins = false;
  core.Activate(now, [&] {
    const Savepoint trial(core);
    const absl::StatusOr<std::vector<Slot>> made = Materialize(
        core.table, core.funnel, traveller, core.border.realm_time(), core.table.at(holder));
    joins = made.ok() && core.Handle(made->front()).Send(Joins{core.Handle(holder)});
  });
  return joins;
}

}  // namespace

absl::Status DeliverParcel(DungeonCore& core, GameObject item, ObjectId addressee,
                           ObjectId sender) {
  if (!addressee) return Invalid("a parcel needs the id of an object");
  if (!CanBeParcel(core, item)) return Refused("a character cannot go in a parcel");
  const auto is_inside = [&](GameObject other) { return other == item || item.Holds(other); };
  const GameObject holder = core.Find(addressee);
  if (is_inside(holder)) return MoveResult(MoveResult::kIntoItself).ToStatus();
  if (holder.is_cell()) return Refused("a parcel goes into an object, and not onto a cell");
  if (!sender || is_inside(core.Find(sender))) sender = SenderOf(item);

  if (!holder || (item.parent() != holder && RoomIn(core.table, core.Resolve(holder)) == 0 &&
                  !item.Send(Joins{holder}))) {
    RK_RETURN_IF_ERROR(core.border.CheckRoomToWait());
    return core.travel.Ship(item, addressee, sender).ToStatus();
  }
  return MoveParcel(core, item, holder, sender).ToStatus();
}

ObjectId SenderOf(GameObject item) {
  GameObject holder = item.parent();
  while (holder.parent() && !IsCharacter(holder.id())) holder = holder.parent();
  return holder.id();
}

bool CanBeParcel(const DungeonCore& core, GameObject item) {
  bool can = true;
  core.tree.Walk(core.Resolve(item),
                 [&](Slot member, int /*depth*/) { can &= !IsCharacter(core.table.id(member)); });
  return can;
}

Label MakeLabel(const DungeonCore& core, Time now, ObjectId addressee, ObjectId sender) {
  return {addressee, sender, false, (now - core.border.realm_time().unix_epoch).count()};
}

bool MustWait(DungeonCore& core, Time now, proto::Traveller& traveller) {
  const ObjectId wanted{traveller.inside_high(), traveller.inside_low()};
  if (!wanted) return false;
  const Slot holder = core.table.Find(wanted);
  proto::Blueprint& blueprint = *traveller.mutable_blueprint();
  if (!blueprint.has_label()) {
    const auto is_character = [](const proto::Object& object) { return IsCharacter(IdOf(object)); };
    if (std::ranges::any_of(blueprint.objects(), is_character)) return false;
    const bool is_pack = IsInCharacter(core, holder);
    if (is_pack ? HasRoomFor(core, now, holder, blueprint) : holder != kNoSlot) return false;
    MakeLabel(core, now, wanted, {traveller.sender_high(), traveller.sender_low()})
        .WriteTo(*blueprint.mutable_label());
    return true;
  }
  if (holder == kNoSlot) return true;
  if (CanEverHold(core, holder, blueprint)) return !HasRoomFor(core, now, holder, blueprint);
  Label label = Label::Of(blueprint.label());
  label.TurnBack();
  label.WriteTo(*blueprint.mutable_label());
  return true;
}

void RaiseDelivered(GameObject item, const Label& label) {
  const GameObject holder = item.parent();
  label.returning ? holder.Send(ParcelReturned{item, label.addressee})
                  : holder.Send(ParcelDelivered{item, label.sender});
}

}  // namespace realmkeep
