#include "realm/control/planner.h"

#include <algorithm>
#include <utility>

namespace realmkeep {
namespace {

// All in cores. The first spreads dungeons that are idle.
constexpr double kIdleWeight = 0.001;
constexpr double kWeightOfObject = 1e-7;
constexpr double kWeightOfCrossing = 0.001;  // Of one traveller a second.

// A move for load must relieve this share of a node, by a dungeon that matters this much.
constexpr double kLeastGain = 0.15;
constexpr double kLeastStake = 0.02;

}  // namespace

Planner::Planner(std::map<uint32_t, int> cores, std::map<DungeonId, Dungeon> dungeons)
    : cores_(std::move(cores)), dungeons_(std::move(dungeons)) {
  for (const auto& [node, count] : cores_) weights_[node] = 0;
  for (const auto& [id, dungeon] : dungeons_) {
    weights_[dungeon.node] += WeightOf(id);
    if (dungeon.usual_exit == id || !dungeons_.contains(dungeon.usual_exit)) continue;
    portals_.emplace(id, std::pair(dungeon.usual_exit, dungeon.departures_per_second));
    portals_.emplace(dungeon.usual_exit, std::pair(id, dungeon.departures_per_second));
  }
}

double Planner::WeightOf(DungeonId id) const {
  const Dungeon& dungeon = dungeons_.at(id);
  return kIdleWeight + dungeon.busy_cores + kWeightOfObject * static_cast<double>(dungeon.objects);
}

double Planner::SparedOn(DungeonId id, uint32_t node) const {
  double travellers = 0;
  for (auto [portal, end] = portals_.equal_range(id); portal != end; ++portal) {
    if (dungeons_.at(portal->second.first).node == node) travellers += portal->second.second;
  }
  return kWeightOfCrossing * travellers;
}

double Planner::PressureOn(DungeonId id, uint32_t node) const {
  const double added = dungeons_.at(id).node == node ? 0 : WeightOf(id);
  return (weights_.at(node) + added - SparedOn(id, node)) / cores_.at(node);
}

// It stays where it is unless another node is better by more than rounding could make it.
uint32_t Planner::BestFor(DungeonId id) const {
  uint32_t best = dungeons_.at(id).node;
  for (const auto& [node, count] : cores_) {
    if (best == 0 || PressureOn(id, node) < PressureOn(id, best) - 1e-9) best = node;
  }
  return best;
}

void Planner::Assign(DungeonId id, uint32_t node) {
  weights_[std::exchange(dungeons_.at(id).node, node)] -= WeightOf(id);
  weights_[node] += WeightOf(id);
}

void Planner::SortHeaviestFirst(std::vector<DungeonId>& ids) const {
  std::ranges::sort(ids, {}, [this](DungeonId id) { return std::pair(-WeightOf(id), id); });
}

std::vector<Planner::Move> Planner::Place(std::vector<DungeonId> dungeons) {
  SortHeaviestFirst(dungeons);
  std::vector<Move> moves;
  for (const DungeonId id : dungeons) {
    const uint32_t best = BestFor(id);
    if (best == dungeons_.at(id).node) continue;
    Assign(id, best);
    moves.push_back({id, best});
  }
  return moves;
}

std::vector<Planner::Move> Planner::Fill(uint32_t node, size_t most) {
  std::vector<DungeonId> ids;
  double total_weight = 0, total_cores = 0;
  for (const auto& [each, count] : cores_) total_weight += weights_.at(each), total_cores += count;
  for (const auto& [id, dungeon] : dungeons_) {
    if (dungeon.node != 0 && dungeon.node != node && !dungeon.is_pinned) ids.push_back(id);
  }
  SortHeaviestFirst(ids);

  std::vector<Move> moves;
  for (const DungeonId id : ids) {
    if (moves.size() == most) break;
    const uint32_t from = dungeons_.at(id).node;
    const bool has_too_much = weights_.at(from) / cores_.at(from) > total_weight / total_cores;
    if (!has_too_much || PressureOn(id, node) >= PressureOn(id, from) - 1e-9) continue;
    Assign(id, node);
    moves.push_back({id, node});
  }
  return moves;
}

std::optional<Planner::Move> Planner::Rebalance() {
  std::optional<Move> best;
  double best_worth = 0;
  for (const auto& [id, dungeon] : dungeons_) {
    if (dungeon.node == 0 || !dungeon.is_settled) continue;
    const uint32_t to = BestFor(id);
    const double gain = PressureOn(id, dungeon.node) - PressureOn(id, to);
    const double stake = WeightOf(id) + SparedOn(id, to);
    if (gain < kLeastGain || stake < kLeastStake || gain * stake <= best_worth) continue;
    best = {id, to};
    best_worth = gain * stake;
  }
  if (best) Assign(best->dungeon, best->to);
  return best;
}

}  // namespace realmkeep
