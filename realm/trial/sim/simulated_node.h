#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "realm/cluster/join.h"
#include "realm/players/lobby.h"
#include "realm/trial/sim/machine.h"
#include "realm/trial/sim/pilgrims.h"

namespace realmkeep::trial {

// One node of a simulated cluster, from its start to its death, as a daemon would run it: with the
// real journal, cluster and lobby.
class SimulatedNode {
 public:
  // What all nodes are made from. It must outlive them.
  struct Kit {
    std::shared_ptr<SimulatedExecutor> executor;
    Wires& wires;
    Weather& weather;
    std::shared_ptr<const Game> game;
    // Its clock is used, and its store and executors are not.
    RealmSetup setup;
  };

  SimulatedNode(const Kit& kit, int machine);

  // The catalog of the edit that `sources` names.
  static absl::StatusOr<std::shared_ptr<const Catalog>> Compile(const Kit& kit,
                                                                const proto::Catalog& saved,
                                                                const std::string& sources);

  // Call it at `next_try`, until there is a realm.
  void TryToJoin();
  Time next_try() const { return realm_ == nullptr && !end_ ? next_try_ : kNever; }

  // Drains it and shuts it down.
  void Leave();

  // Null until it has joined.
  RealmCore* realm() const { return realm_.get(); }
  players::Lobby& lobby() const { return *lobby_; }
  Process& process() const { return *process_; }
  const std::string& name() const { return cluster_.self.name(); }
  cluster::Database::Identity identity() const { return identity_; }
  bool is_serving() const { return is_serving_ && !is_leaving_ && !end_; }

  // Why its process would exit, once it would.
  const std::optional<absl::Status>& end() const { return end_; }

  // Each request must be answered, unless the node dies first.
  Realm::Done Counting(uint64_t* successes = nullptr);
  int unanswered() const { return unanswered_; }

 private:
  absl::Status Boot(const cluster::Database::Joined& joined);

  const Kit& kit_;
  const std::shared_ptr<Process> process_;
  cluster::ClusterSetup cluster_;
  cluster::Joiner joiner_;
  Time next_try_;

  cluster::Database::Identity identity_;
  bool is_serving_ = false;
  bool is_leaving_ = false;
  std::optional<absl::Status> end_;
  int unanswered_ = 0;

  // Last, as the callbacks that it destroys may use the rest.
  players::Lobby* lobby_ = nullptr;
  std::unique_ptr<RealmCore> realm_;
};

}  // namespace realmkeep::trial
