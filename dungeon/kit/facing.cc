#include "dungeon/kit/facing.h"

#include "dungeon/kit/common.h"
#include "dungeon/properties/sides.h"

namespace realmkeep::kit {

absl::Status Facing::Validate(const State& state) {
  if (state.direction().size() == 1 && SidesNamed(state.direction()) != 0) return absl::OkStatus();
  return Invalid(R"(direction must be "n", "s", "e" or "w")");
}

void Facing::OnMoved(Self self, const Moved& move) {
  if (move.mover == self.object()) Face(move.mover, move.from.position(), move.to.position());
}

void Face(GameObject creature, Position from, Position to) {
  const auto facing = creature.Get<Facing>();
  if (!facing || from == to || !IsNear(from, to, 1)) return;
  const char* const direction = to.x > from.x   ? "e"
                                : to.x < from.x ? "w"
                                : to.y < from.y ? "n"
                                                : "s";
  if (facing->direction() != direction) facing.Edit().set_direction(direction);
}

}  // namespace realmkeep::kit
