#include "dungeon/rebuild/refuge.h"

#include <climits>
#include <cstdlib>
#include <optional>

#include "base/limits.h"
#include "dungeon/objects/traits.h"
#include "dungeon/rules/landing.h"

namespace realmkeep::rebuild {
namespace {

Position NearestFreeCell(DungeonCore& core, GameObject object, Position start) {
  const std::optional<Bounds>& bounds = core.saved_bounds;
  Position best = start;
  int best_square = INT_MAX;
  for (int ring = 0; ring <= limits::kMaxEventRangeCells && ring * ring < best_square; ++ring) {
    for (int y = -ring; y <= ring; ++y) {
      for (int x = -ring; x <= ring; x += std::abs(y) == ring ? 1 : 2 * ring) {
        const Position cell = start + Position{x, y};
        const bool inside = bounds ? bounds->Contains(cell) : cell.WithinLimits();
        if (x * x + y * y >= best_square || !inside || core.FindBlocker(object, cell)) continue;
        best = cell;
        best_square = x * x + y * y;
      }
    }
  }
  return best;
}

}  // namespace

bool Rescue(DungeonCore& core, const Masonry& masonry, GameObject object) {
  const Position was = object.position();
  const Position named = core.saved_bounds ? core.saved_bounds->Clamp(was) : was;
  // It has had no chance to walk past a creature, so those do not hold it back.
  const auto is_new = [&](GameObject other) {
    return masonry.raised.contains(other.id()) ||
           (other && !StandsFirm(core.table, core.Resolve(other)));
  };
  const std::optional<Position> landing =
      FindLanding(core, {object, named, limits::kMaxEventRangeCells, is_new,
                         [&](Position cell) { return masonry.razed.contains(cell); }});
  if (!landing && SendToStart(core, object)) return true;
  const Position refuge = landing ? *landing : NearestFreeCell(core, object, named);
  if (refuge != was) core.funnel.Move(core.Resolve(object), {.at = refuge});
  return refuge != was;
}

}  // namespace realmkeep::rebuild
