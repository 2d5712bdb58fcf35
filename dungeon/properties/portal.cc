#include "dungeon/properties/portal.h"

#include "base/status.h"
#include "base/text.h"

namespace realmkeep {
namespace {

Position TargetOf(const proto::Portal& portal) {
  const auto at = [&](int axis) { return axis < portal.at_size() ? portal.at(axis) : 0; };
  return {at(0), at(1), at(2)};
}

}  // namespace

absl::Status Portal::Validate(const State& state) {
  if (!state.dungeon().empty()) RK_RETURN_IF_ERROR(CheckDungeonName(state.dungeon()));
  if (state.at_size() == 1 || state.at_size() > 3) {
    return Invalid("at must have 2 or 3 numbers, as in [x, y] or [x, y, z], not {}",
                   state.at_size());
  }
  const Position target = TargetOf(state);
  return Position::Checked(target.x, target.y, target.z).status();
}

void Portal::OnMoved(Self self, const Moved& move) {
  const bool leads_nowhere =
      self->dungeon().empty() && self->at().empty() && self->to().empty() && self->realm().empty();
  // The mover may be the portal itself, and an earlier handler may have sent it on.
  if (leads_nowhere || !move.Enters(self.place()) || move.mover == self.object() ||
      move.mover.place() != move.to) {
    return;
  }
  move.mover.Transfer({self->dungeon(), TargetOf(*self), self->to(), {}, self->realm()},
                      Cause::kPortal, self.object());
}

}  // namespace realmkeep
