#include "dungeon/kit/inventory.h"

#include "dungeon/border/chronicle.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/gifts.h"
#include "dungeon/kit/lots.h"
#include "dungeon/kit/queries.h"
#include "dungeon/objects/character.h"
#include "dungeon/properties/carrying.h"

namespace realmkeep::kit {

namespace {

absl::Status Handle(GameObject actor, GameObject item, const Place& to) {
  if (item == actor || !item.Get<Portable>()) return Refusal(item, "kit.carry.not_portable");
  const std::string name = The(item);
  const MoveResult moved = item.Move(to, Cause::kPlayer, actor);
  if (moved) return absl::OkStatus();
  const Phrasebook& phrases = PhrasesOf(actor);
  if (moved.outcome() == MoveResult::kIntoItself)
    return phrases.Refusal("kit.carry.into_itself", {{"thing", name}});
  if (moved.veto().property != "Container")
    return phrases.Refusal("kit.carry.will_not_move", {{"thing", name}});
  if (to.holder() == actor) return Refusal(actor, "kit.carry.pack_full");
  return Refusal(to.holder(), "kit.carry.no_room");
}

}  // namespace

absl::Status PickUp(GameObject actor, GameObject item) { return Put(actor, item, actor); }

absl::Status Drop(GameObject actor, GameObject item) {
  RK_RETURN_IF_ERROR(CheckReach(actor, item));
  if (!actor.Holds(item)) return Refusal(item, "kit.carry.not_carried");
  return Handle(actor, item, actor.position());
}

absl::Status Put(GameObject actor, GameObject item, GameObject container) {
  const Lot lot = WholeOf(item);
  if (NeedsConsent(actor, lot, container)) return OfferGift(actor, {&lot, 1}, container);
  return PutUnasked(actor, item, container);
}

absl::Status PutUnasked(GameObject actor, GameObject item, GameObject container) {
  RK_RETURN_IF_ERROR(CheckReach(actor, item));
  RK_RETURN_IF_ERROR(CheckReach(actor, container));
  if (!container.Get<Container>()) return Refusal(container, "kit.carry.no_container");
  if (IsLocked(container)) return Refusal(container, "kit.lock.locked");
  if (item.parent() == container) {
    return container == actor ? Refusal(item, "kit.carry.already_carried")
                              : Refusal(item, "kit.carry.already_there");
  }
  if (container == actor || (!IsCharacter(container.id()) && !StateOf<proto::Health>(container))) {
    return Handle(actor, item, Place::Inside(container));
  }
  TraceEvent trade = DescribeTrade(item, actor, container);
  trade.count = CountOf(item);
  trade.goods = Counted(item, trade.count);
  RK_RETURN_IF_ERROR(Handle(actor, item, Place::Inside(container)));
  ChronicleTrade(actor.dungeon(), std::move(trade));
  return absl::OkStatus();
}

}  // namespace realmkeep::kit
