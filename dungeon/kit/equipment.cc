#include "dungeon/kit/equipment.h"

#include <algorithm>
#include <string>

#include "dungeon/kit/common.h"
#include "dungeon/kit/derived.h"
#include "dungeon/kit/inventory.h"
#include "dungeon/kit/queries.h"

namespace realmkeep::kit {

namespace {

using Ids = std::vector<std::string>;

absl::Status CheckSlots(const google::protobuf::RepeatedPtrField<std::string>& slots) {
  RK_RETURN_IF_ERROR(CheckEntries("slots", slots.size()));
  for (const std::string& slot : slots) {
    if (slot.empty()) return Invalid("a slot needs a name");
    if (std::ranges::count(slots, slot) > 1) return Invalid("the slot {} is named twice", slot);
  }
  return absl::OkStatus();
}

absl::Status CheckFits(const proto::Equipment& equipment, GameObject item) {
  const auto equippable = item.Get<Equippable>();
  if (!equippable || equippable->slots().empty()) {
    return Refusal(item, "kit.equip.not_equippable");
  }
  if (const auto wear = StateOf<proto::Wear>(item); wear && wear->broken()) {
    return Refusal(item, "kit.equip.broken");
  }
  for (const std::string& slot : equippable->slots()) {
    if (!equipment.slots().empty() && !Contains(equipment.slots(), slot)) {
      return Refusal(item, "kit.equip.does_not_fit");
    }
  }
  return absl::OkStatus();
}

Ids SlotsFilledBy(const proto::Equipment& equipment, const std::string& id) {
  Ids slots = SortedKeys(equipment.worn());
  std::erase_if(slots, [&](const std::string& slot) { return equipment.worn().at(slot) != id; });
  return slots;
}

bool IsRightlyWorn(const Equipment::Self& equipment, const std::string& id) {
  const GameObject item = FindById(equipment.object(), id);
  return item.parent() == equipment.object() && CheckFits(*equipment, item).ok() &&
         std::ranges::is_permutation(SlotsFilledBy(*equipment, id),
                                     item.Get<Equippable>()->slots());
}

// Takes off `off` and puts on `on`, if any. Handlers hear of it only when all is in order.
void Change(const Equipment::Self& equipment, const Ids& off, GameObject on = {}) {
  const GameObject wearer = equipment.object();
  for (const std::string& id : off) {
    for (const std::string& slot : SlotsFilledBy(*equipment, id)) {
      equipment.Edit().mutable_worn()->erase(slot);
    }
  }
  if (on) {
    for (const std::string& slot : on.Get<Equippable>()->slots()) {
      (*equipment.Edit().mutable_worn())[slot] = on.id().ToString();
    }
  }
  RecomputeAttributes(wearer);
  for (const std::string& id : off) {
    const ObjectId item_id = ObjectId::Parse(id).value_or(ObjectId());
    AnnounceAt(wearer, Unequipped{wearer, FindById(wearer, id), item_id});
  }
  if (on && Contains(EquippedItems(wearer), on)) AnnounceAt(wearer, Equipped{wearer, on});
}

// The ids of what is in the slots that `item` needs.
Ids InTheWayOf(const proto::Equipment& equipment, const proto::Equippable& item) {
  Ids ids;
  for (const std::string& slot : item.slots()) {
    const auto worn = equipment.worn().find(slot);
    if (worn != equipment.worn().end() && !Contains(ids, worn->second)) ids.push_back(worn->second);
  }
  return ids;
}

}  // namespace

void ReviewEquipment(GameObject wearer) {
  const auto equipment = wearer.Get<Equipment>();
  if (!equipment) return;
  Ids off = WornIds(*equipment);
  std::erase_if(off, [&](const std::string& id) { return IsRightlyWorn(equipment, id); });
  Change(equipment, off);
}

absl::Status Equipment::Validate(const State& state) {
  RK_RETURN_IF_ERROR(CheckEntries("worn", state.worn().size()));
  return CheckSlots(state.slots());
}

void Equipment::OnEdited(Self self) { ReviewEquipment(self.object()); }

void Equipment::OnRemoved(Self self) { Change(self, WornIds(*self)); }

void Equipment::OnDeparted(Self self, const Departed& /*departure*/) { OnEdited(self); }

absl::Status Equippable::Validate(const State& state) {
  RK_RETURN_IF_ERROR(CheckEntries("bonuses", state.bonuses().size()));
  return CheckSlots(state.slots());
}

void Equippable::OnAdded(Self self) {
  const auto equipment = self.object().parent().Get<Equipment>();
  if (self->starts_equipped() && equipment && InTheWayOf(*equipment, *self).empty()) {
    Equip(equipment.object(), self.object()).IgnoreError();
  }
}

void Equippable::OnEdited(Self self) { ReviewEquipment(self.object().parent()); }

void Equippable::OnRemoved(Self self) {
  const auto equipment = self.object().parent().Get<Equipment>();
  const std::string id = self.object().id().ToString();
  if (equipment && Contains(WornIds(*equipment), id)) Change(equipment, {id});
}

// The item listens, since a wearer would not hear of a move that ends far away.
void Equippable::OnMoved(Self self, const Moved& move) {
  if (move.mover == self.object()) ReviewEquipment(move.from.holder());
}

absl::Status Equip(GameObject wearer, GameObject item) {
  RK_RETURN_IF_ERROR(CheckReach(wearer, item));
  if (!wearer.Holds(item)) return Refusal(item, "kit.carry.not_carried");
  const auto equipment = wearer.Get<Equipment>();
  if (!equipment) return Refusal(wearer, "kit.equip.no_equipment");
  if (Contains(EquippedItems(wearer), item)) return Refusal(item, "kit.equip.already_equipped");

  Savepoint savepoint(wearer.dungeon());
  if (item.parent() != wearer) RK_RETURN_IF_ERROR(PickUp(wearer, item));
  if (item.parent() != wearer) return Refusal(wearer, "kit.equip.slips");
  RK_RETURN_IF_ERROR(CheckFits(*equipment, item));
  Change(equipment, InTheWayOf(*equipment, *item.Get<Equippable>()), item);
  if (equipment->worn().size() > limits::kMaxKitEntries)
    return Refusal(wearer, "kit.equip.too_many");
  savepoint.Keep();
  return absl::OkStatus();
}

absl::Status Unequip(GameObject wearer, GameObject item) {
  RK_RETURN_IF_ERROR(CheckReach(wearer, item));
  if (!Contains(EquippedItems(wearer), item)) return Refusal(item, "kit.equip.not_equipped");
  Change(wearer.Get<Equipment>(), {item.id().ToString()});
  return absl::OkStatus();
}

GameObject EquippedIn(GameObject wearer, std::string_view slot) {
  const auto equipment = wearer.Get<Equipment>();
  if (!equipment) return {};
  const auto worn = equipment->worn().find(std::string(slot));
  if (worn == equipment->worn().end()) return {};
  const GameObject item = FindById(wearer, worn->second);
  return item.parent() == wearer ? item : GameObject();
}

}  // namespace realmkeep::kit
