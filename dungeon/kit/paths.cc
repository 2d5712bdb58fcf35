#include "dungeon/kit/paths.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <queue>

#include "dungeon/kit/common.h"
#include "dungeon/kit/steps.h"

namespace realmkeep::kit {

namespace {

struct Visit {
  bool free = false;
  int length = INT32_MAX;
  Position previous;
};

using Visits = absl::flat_hash_map<Position, Visit>;

// Of equally good ones the nearest to the goal comes first, so open ground is crossed in a line.
struct Candidate {
  auto operator<=>(const Candidate&) const = default;

  int total_length;
  int length_left;
  Position cell;
};

std::vector<Position> Retrace(const Visits& visits, Position from, Position to) {
  std::vector<Position> path;
  for (Position cell = to; cell != from; cell = visits.at(cell).previous) path.push_back(cell);
  std::ranges::reverse(path);
  return path;
}

// With nothing in the way.
int LengthBetween(Position a, Position b, bool diagonally) {
  const int diagonals = diagonally ? std::min(std::abs(a.x - b.x), std::abs(a.y - b.y)) : 0;
  return diagonals * kDiagonalLength + (StepsBetween(a, b) - 2 * diagonals) * kStraightLength;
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

  const bool diagonally = HasDiagonalSteps(mover.dungeon());
  Visits visits{{from, {.free = true, .length = 0}}};
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> frontier;
  frontier.push({0, 0, from});
  while (!frontier.empty()) {
    const Position cell = frontier.top().cell;
    frontier.pop();
    if (cell == to) return Retrace(visits, from, to);
    const int so_far = visits.at(cell).length;
    for (const Position step : StepsIn(mover.dungeon())) {
      const Position next = cell + step;
      const auto [entry, is_new] = visits.try_emplace(next);
      if (visits.size() > budget) return NoWay(mover);
      Visit& visit = entry->second;
      if (is_new) visit.free = next == to || IsFreeFor(mover, next);
      const int length = so_far + LengthBetween(cell, next, diagonally);
      if (!visit.free || visit.length <= length || !IsStepClear(mover, cell, next)) continue;
      visit.length = length;
      visit.previous = cell;
      const int length_left = LengthBetween(next, to, diagonally);
      frontier.push({length + length_left, length_left, next});
    }
  }
  return NoWay(mover);
}

}  // namespace realmkeep::kit
