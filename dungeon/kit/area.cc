#include "dungeon/kit/area.h"

#include <string>
#include <utility>

#include "dungeon/kit/common.h"

namespace realmkeep::kit {

absl::Status Area::Validate(const State& state) {
  RK_RETURN_IF_ERROR(CheckPositive("width", state.width()));
  RK_RETURN_IF_ERROR(CheckPositive("height", state.height()));
  return CheckAtMost("width times height", uint64_t{state.width()} * state.height(),
                     limits::kMaxAreaCells);
}

bool Covers(GameObject object, Position cell) {
  const Position corner = object.position();
  const auto area = object.Get<Area>();
  if (!area) return object && cell == corner;
  const int x = cell.x - corner.x, y = cell.y - corner.y;
  if (cell.z != corner.z || x < 0 || y < 0 || std::cmp_greater_equal(x, area->width()) ||
      std::cmp_greater_equal(y, area->height())) {
    return false;
  }
  return area->rows().empty() ||
         (y < area->rows_size() && x < std::ssize(area->rows(y)) && area->rows(y)[x] == '#');
}

}  // namespace realmkeep::kit
