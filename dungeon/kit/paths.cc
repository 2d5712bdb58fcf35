#include "dungeon/kit/paths.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <functional>
#include <queue>

#include "dungeon/kit/common.h"

namespace realmkeep::kit {

namespace {

struct Visit {
  bool free = false;
  int steps = INT32_MAX;
  Position previous;
};

using Visits = absl::flat_hash_map<Position, Visit>;

// Of equally good ones the nearest to the goal comes first, so open ground is crossed in a line.
struct Candidate {
  auto operator<=>(const Candidate&) const = default;

  int total_steps;
  int steps_left;
  Position cell;
};

std::vector<Position> Retrace(const Visits& visits, Position from, Position to) {
  std::vector<Position> path;
  for (Position cell = to; cell != from; cell = visits.at(cell).previous) path.push_back(cell);
  std::ranges::reverse(path);
  return path;
}

absl::Status NoWay(GameObject mover) {
  return PhrasesOf(mover).Refusal("kit.no_way", {}, absl::StatusCode::kNotFound);
}

}  // namespace

absl::StatusOr<std::vector<Position>> FindPath(GameObject mover, Position to, int64_t max_cells) {
  if (!mover) return Gone(mover);
  const Position from = mover.position();
  const size_t budget = std::clamp<int64_t>(max_cells, 0, limits::kMaxPathSearchCells);
  if (!IsInBounds(mover.dungeon(), to) || !IsNear(from, to, budget)) return NoWay(mover);

  Visits visits{{from, {.free = true, .steps = 0}}};
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> frontier;
  frontier.push({0, 0, from});
  while (!frontier.empty()) {
    const Position cell = frontier.top().cell;
    frontier.pop();
    if (cell == to) return Retrace(visits, from, to);
    const int steps = visits.at(cell).steps + 1;
    for (const Position step : kSteps) {
      const Position next = cell + step;
      const auto [entry, is_new] = visits.try_emplace(next);
      if (visits.size() > budget) return NoWay(mover);
      Visit& visit = entry->second;
      if (is_new) visit.free = next == to || IsFreeFor(mover, next);
      if (!visit.free || visit.steps <= steps) continue;
      visit.steps = steps;
      visit.previous = cell;
      const int steps_left = StepsBetween(next, to);
      frontier.push({steps + steps_left, steps_left, next});
    }
  }
  return NoWay(mover);
}

}  // namespace realmkeep::kit
