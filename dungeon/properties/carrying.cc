#include "dungeon/properties/carrying.h"

#include "base/status.h"
#include "dungeon/rules/packs.h"

namespace realmkeep {

Verdict Container::OnMoving(Self self, const Moving& move) {
  const GameObject holder = self.object();
  if (move.to.holder() != holder || move.from == move.to) return Verdict::kAllow;
  const bool is_bound =
      move.cause == Cause::kPlayer || (move.cause == Cause::kRule && CarrierOf(holder));
  const bool is_full = is_bound && holder.children().size() >= self->capacity();
  return is_full && !move.mover.Send(Joins{holder}) ? Verdict::kCancel : Verdict::kAllow;
}

absl::Status Carry(GameObject player, GameObject item, const Place& to) {
  if (!item.Get<Portable>()) return Refused("that is not Portable");
  if (!to.is_cell() && !to.holder().Get<Container>()) return Refused("that is no Container");
  return item.Move(to, Cause::kPlayer, player).ToStatus();
}

}  // namespace realmkeep
