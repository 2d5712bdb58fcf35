#include "dungeon/kit/inventory.h"

#include "dungeon/border/chronicle.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/queries.h"
#include "dungeon/objects/character.h"
#include "dungeon/properties/carrying.h"

namespace realmkeep::kit {

namespace {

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
  if (container == actor || (!IsCharacter(container.id()) && !StateOf<proto::Health>(container))) {
    return Handle(actor, item, Place::Inside(container));
  }
  TraceEvent trade = DescribeTrade(item, actor, container);
  RK_RETURN_IF_ERROR(Handle(actor, item, Place::Inside(container)));
  ChronicleTrade(actor.dungeon(), std::move(trade));
  return absl::OkStatus();
}

}  // namespace realmkeep::kit
