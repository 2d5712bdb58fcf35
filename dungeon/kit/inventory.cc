#include "dungeon/kit/inventory.h"

#include "dungeon/character.h"
#include "dungeon/chronicle.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/doors.h"
#include "dungeon/kit/equipment.h"
#include "dungeon/kit/health.h"
#include "dungeon/properties/carrying.h"

namespace realmkeep::kit {

namespace {

bool IsLocked(GameObject object) {
  const auto lock = object.Get<Lock>();
  return lock && lock->locked();
}

bool IsOpenToAll(GameObject holder) {
  return holder.Get<Container>() && !IsLocked(holder) && !holder.Get<Health>() &&
         !holder.Get<Equipment>() && !IsCharacter(holder.id());
}

absl::Status Handle(GameObject actor, GameObject item, const Place& to) {
  if (item == actor || !item.Get<Portable>()) return Refused("{} cannot be carried", The(item));
  const std::string name = The(item);
  const MoveResult moved = item.Move(to, Cause::kPlayer, actor);
  if (moved) return absl::OkStatus();
  if (moved.outcome() == MoveResult::kIntoItself) return Refused("{} cannot go into itself", name);
  if (moved.veto().property != "Container") return Refused("{} will not move", name);
  if (to.holder() == actor) return Refused("you cannot carry any more");
  return Refused("{} has no room", The(to.holder()));
}

}  // namespace

bool CanReach(GameObject actor, GameObject object) {
  if (!actor || !object || !IsNear(actor.position(), object.position(), 1)) return false;
  for (GameObject holder = object.parent(); holder && holder != actor; holder = holder.parent()) {
    if (!IsOpenToAll(holder)) return false;
  }
  return true;
}

absl::Status PickUp(GameObject actor, GameObject item) { return Put(actor, item, actor); }

absl::Status Drop(GameObject actor, GameObject item) {
  RK_RETURN_IF_ERROR(CheckReach(actor, item));
  if (!actor.Holds(item)) return Refused("you are not carrying {}", The(item));
  return Handle(actor, item, actor.position());
}

absl::Status Put(GameObject actor, GameObject item, GameObject container) {
  RK_RETURN_IF_ERROR(CheckReach(actor, item));
  RK_RETURN_IF_ERROR(CheckReach(actor, container));
  if (!container.Get<Container>()) return Refused("{} cannot hold things", The(container));
  if (IsLocked(container)) return Refused("{} is locked", The(container));
  if (item.parent() == container) {
    return container == actor ? Refused("you already have {}", The(item))
                              : Refused("{} is already there", The(item));
  }
  if (container == actor || (!IsCharacter(container.id()) && !container.Get<Health>())) {
    return Handle(actor, item, Place::Inside(container));
  }
  Happening trade = DescribeTrade(item, actor, container);
  RK_RETURN_IF_ERROR(Handle(actor, item, Place::Inside(container)));
  ChronicleTrade(actor.dungeon(), std::move(trade));
  return absl::OkStatus();
}

}  // namespace realmkeep::kit
