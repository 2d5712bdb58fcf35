#include "dungeon/rebuild/refuge.h"

#include <climits>
#include <cstdlib>
#include <optional>

#include "base/limits.h"
#include "dungeon/events.h"

namespace realmkeep::rebuild {

bool KeepsOut(DungeonCore& core, GameObject wall, GameObject mover) {
  if (!wall || wall.parent()) return false;
  const Savepoint read_only(core);
  return static_cast<bool>(wall.Send(Blocks{mover, wall.position()}));
}

Position RefugeFor(DungeonCore& core, GameObject object) {
  const std::optional<Bounds>& bounds = core.saved_bounds;
  const Position start = bounds ? bounds->Clamp(object.position()) : object.position();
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

}  // namespace realmkeep::rebuild
