#include "dungeon/properties/carrying.h"

#include "base/status.h"

namespace realmkeep {

Verdict Container::OnMoving(Self self, const Moving& move) {
  const bool put_in =
      move.cause == Cause::kPlayer && move.to.holder() == self.object() && move.from != move.to;
  const bool full = put_in && self.object().children().size() >= self->capacity();
  return full ? Verdict::kCancel : Verdict::kAllow;
}

absl::Status Carry(GameObject player, GameObject item, const Place& to) {
  if (!item.Get<Portable>()) return Refused("that is not Portable");
  if (!to.is_cell() && !to.holder().Get<Container>()) return Refused("that is no Container");
  return item.Move(to, Cause::kPlayer, player).ToStatus();
}

}  // namespace realmkeep
