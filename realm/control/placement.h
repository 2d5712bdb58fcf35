#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "realm/control/agenda.h"
#include "realm/control/cluster.h"
#include "realm/control/life_cycle.h"
#include "realm/control/planner.h"

namespace realmkeep {

// The part of the registrar that decides which node of a cluster runs each dungeon. It hands out
// those that have no live owner, empties nodes that drain, fills new ones, and moves dungeons for
// load. Only the first is its own doing: for the rest it asks the owner to hand over.
class Placement {
 public:
  Placement(const RegistrarParts& parts, Agenda& agenda, LifeCycle& life_cycle);

  // Looks at everything in a later turn. It does so once a second in any case.
  void Review();

 private:
  // What one look has found.
  struct Survey {
    std::map<uint32_t, int> cores;
    std::map<DungeonId, Planner::Dungeon> dungeons;
    std::vector<DungeonId> orphans, draining, newcomers;
  };

  // The last owner that it has seen a dungeon have.
  struct Stay {
    uint64_t epoch = 0;
    Time settled_at;
    // Neither a death nor an admin brought it there.
    bool is_planned = true;
  };

  void Tick();
  void Act(bool may_rebalance);
  Survey Look();
  void Sight(DungeonId id, const Gauges& gauges, Survey& survey);
  // Counts what this registrar has journalled, and the database may not have yet.
  Owner OwnerOf(DungeonId id) const;

  void Shelter(const std::vector<DungeonId>& orphans);
  // For a dungeon with no live owner. It is none if the dungeon was stopped, or the whole cluster
  // was. Such a one has not moved, and so need not stay where it starts.
  bool IsFailover(const Owner& last) const;
  void HandOut(const std::vector<Planner::Move>& moves);
  void AskToMove(const std::vector<Planner::Move>& moves, const char* why);
  void LogMoves(const std::vector<Planner::Move>& moves, const char* why) const;
  void Fill(Planner& planner, const Survey& survey);
  void Rebalance(Planner& planner);
  size_t room() const;

  const RegistrarParts& parts_;
  Agenda& agenda_;
  LifeCycle& life_cycle_;
  Cluster& cluster_;

  bool is_review_due_ = false;
  std::map<DungeonId, Owner> handed_out_;
  // Where each is to go, and the epoch that it would leave.
  std::map<DungeonId, Owner> moving_;
  std::map<DungeonId, Stay> stays_;
  std::set<uint32_t> filled_;
  // The dungeons up to this id are not new.
  DungeonId last_seen_ = DungeonId::kNone;
  // For how many ticks in a row a move for load has seemed worth it.
  int ticks_of_imbalance_ = 0;
};

}  // namespace realmkeep
