#include "dungeon/kit/walls.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cstdlib>

#include "dungeon/core.h"
#include "dungeon/kit/barrier.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/sight.h"
#include "dungeon/objects/traits.h"
#include "dungeon/properties/appearance.h"
#include "dungeon/properties/obstacle.h"

namespace realmkeep::kit {
namespace {

// Whether something that stands firm on the cell, or the cell itself, has all these properties.
template <class... Properties>
bool HasFixture(DungeonCore& core, Position cell) {
  const auto fits = [&](Slot slot) {
    return (... && core.Handle(slot).Get<Properties>()) && StandsFirm(core.table, slot);
  };
  for (Slot slot = core.tree.FirstOn(cell); slot != kNoSlot; slot = core.table[slot].next) {
    if (fits(slot)) return true;
  }
  const Slot own = core.tree.CellObject(cell);
  return own != kNoSlot && fits(own);
}

bool IsWalled(DungeonCore& core, Position cell) { return HasFixture<Obstacle>(core, cell); }

// Whether four-way steps lead along the line between two cells. A missile flies over water and the
// like, so only the walls that cannot be seen through count.
bool LeadsAlongLine(DungeonCore& core, Position from, Position to) {
  const int width = std::abs(to.x - from.x), height = std::abs(to.y - from.y);
  const int east = to.x < from.x ? -1 : 1, south = to.y < from.y ? -1 : 1;
  // Of this row as far as x, and of the one before beyond that.
  std::vector<bool> reached(width + 1);
  reached[0] = true;
  for (int y = 0; y <= height; ++y) {
    for (int x = 0; x <= width; ++x) {
      const Position cell = from + Position{x * east, y * south};
      // Sight passes through cells that are half a cell off the line, and these are beside those.
      const bool is_beside_line =
          2 * std::abs(x * height - y * width) <= 3 * std::max(width, height);
      reached[x] = (reached[x] || (x > 0 && reached[x - 1])) && is_beside_line &&
                   (cell == from || cell == to || !HasFixture<Obstacle, Opaque>(core, cell));
    }
  }
  return reached[width];
}

}  // namespace

bool IsWayClear(Dungeon& dungeon, Position from, Position to) {
  DungeonCore& core = DungeonCore::Of(dungeon);
  if (!IsNear(from, to, 1)) return CanSee(dungeon, from, to) && LeadsAlongLine(core, from, to);
  return from.x == to.x || from.y == to.y || !IsWalled(core, {from.x, to.y, from.z}) ||
         !IsWalled(core, {to.x, from.y, from.z});
}

void KeepThoseOnThisSide(Dungeon& dungeon, Position from, int radius,
                         std::vector<Position>& cells) {
  absl::flat_hash_set<Position> reached{from};
  for (std::vector<Position> frontier{from}; !frontier.empty();) {
    const Position cell = frontier.back();
    frontier.pop_back();
    for (const Position step : kSteps) {
      const Position next = cell + step;
      if (reached.contains(next) || !IsNear(from, next, radius) || !IsInBounds(dungeon, next) ||
          IsWalled(DungeonCore::Of(dungeon), next) || IsBarred(dungeon, cell, next)) {
        continue;
      }
      reached.insert(next);
      frontier.push_back(next);
    }
  }
  std::erase_if(cells, [&](Position cell) { return !reached.contains(cell); });
}

}  // namespace realmkeep::kit
