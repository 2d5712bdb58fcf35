#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "base/ids.h"

namespace realmkeep {

// Works out which node should run which dungeon. It only does sums, on what it is given.
//
// A dungeon weighs the cores that it keeps busy, and a little for its memory. A node's pressure is
// the weight of its dungeons for each core. A dungeon belongs where that would be lowest, once the
// travellers whom it would spare a crossing are counted against it.
class Planner {
 public:
  struct Dungeon {
    // 0 for none, or for one that takes no dungeons.
    uint32_t node = 0;
    double busy_cores = 0;
    uint64_t objects = 0;
    DungeonId usual_exit = DungeonId::kNone;
    double departures_per_second = 0;
    // It has not moved lately.
    bool is_settled = true;
    // It has lately failed over, or been moved by an admin. Not even a new node gets it, which may
    // be one that keeps dying.
    bool is_pinned = false;
  };

  struct Move {
    bool operator==(const Move&) const = default;

    DungeonId dungeon;
    uint32_t to = 0;
  };

  // `cores` has the nodes that take dungeons, and must not be empty.
  Planner(std::map<uint32_t, int> cores, std::map<DungeonId, Dungeon> dungeons);

  // Each of these three goes on as if its moves had been made.

  // The heaviest first.
  std::vector<Move> Place(std::vector<DungeonId> dungeons);

  // Up to `most`, which bring a node that has just come up towards its share.
  std::vector<Move> Fill(uint32_t node, size_t most);

  // The one that gains most, unless none is worth its pause. As each lowers the sum of squared
  // pressures and crossings, steady loads never bring a dungeon back.
  std::optional<Move> Rebalance();

 private:
  double WeightOf(DungeonId id) const;
  // The work that the dungeon's travellers would be spared with it on that node.
  double SparedOn(DungeonId id, uint32_t node) const;
  double PressureOn(DungeonId id, uint32_t node) const;
  uint32_t BestFor(DungeonId id) const;
  void Assign(DungeonId id, uint32_t node);
  void SortHeaviestFirst(std::vector<DungeonId>& ids) const;

  const std::map<uint32_t, int> cores_;
  std::map<DungeonId, Dungeon> dungeons_;
  std::map<uint32_t, double> weights_;
  // Both ways: another dungeon, and the travellers a second between the two.
  std::multimap<DungeonId, std::pair<DungeonId, double>> portals_;
};

}  // namespace realmkeep
