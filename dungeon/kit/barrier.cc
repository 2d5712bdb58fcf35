#include "dungeon/kit/barrier.h"

#include "dungeon/border/horizon.h"
#include "dungeon/core.h"
#include "dungeon/kit/common.h"
#include "dungeon/properties/sides.h"

namespace realmkeep::kit {
namespace {

// What all the Barriers on a cell say together.
struct BarredSides {
  Sides no_entry = 0;
  Sides no_exit = 0;
};

BarredSides BarredAt(Dungeon& dungeon, Position cell) {
  DungeonCore& core = DungeonCore::Of(dungeon);
  BarredSides barred;
  const auto add = [&](const proto::Barrier& barrier) {
    barred.no_entry |= SidesNamed(barrier.no_entry());
    barred.no_exit |= SidesNamed(barrier.no_exit());
  };
  if (!IsInBounds(dungeon, cell)) {
    core.horizon().ForEach<proto::Barrier>(cell, add);
    return barred;
  }
  const auto look_at = [&](Slot slot) {
    if (const auto barrier = core.Handle(slot).Get<Barrier>()) add(*barrier);
  };
  if (const Slot own = core.tree.CellObject(cell); own != kNoSlot) look_at(own);
  for (Slot slot = core.tree.FirstOn(cell); slot != kNoSlot; slot = core.table[slot].next) {
    look_at(slot);
  }
  return barred;
}

}  // namespace

absl::Status Barrier::Validate(const State& state) {
  RK_RETURN_IF_ERROR(CheckSides(state.no_entry()));
  return CheckSides(state.no_exit());
}

Verdict Barrier::OnMoving(Self self, const Moving& move) {
  const Position from = move.from.position(), to = move.to.position();
  const bool is_step = move.from.is_cell() && move.to.is_cell() && IsNear(from, to, 1);
  if (!is_step || move.cause == Cause::kAdmin || move.cause == Cause::kPortal ||
      move.mover == self.object() || !self.place().is_cell()) {
    return Verdict::kAllow;
  }
  const Sides crossed = self.place() == move.to
                            ? SidesNamed(self->no_entry()) & SidesTowards(to, from)
                            : SidesNamed(self->no_exit()) & SidesTowards(from, to);
  return crossed != 0 ? Verdict::kCancel : Verdict::kAllow;
}

bool IsBarred(Dungeon& dungeon, Position from, Position to) {
  return (BarredAt(dungeon, from).no_exit & SidesTowards(from, to)) != 0 ||
         (BarredAt(dungeon, to).no_entry & SidesTowards(to, from)) != 0;
}

}  // namespace realmkeep::kit
