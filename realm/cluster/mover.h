#pragma once

#include <string>

#include "realm/cluster/surveyor.h"
#include "realm/cluster/view.h"

namespace realmkeep::cluster {

// Sees an admin's `migrate` and `drain` through. It belongs to the exchange's thread.
class Mover {
 public:
  Mover(Life& life, Loop& loop, const View& view, const RealmState& realm, Surveyor& surveyor)
      : life_(life), loop_(loop), view_(view), realm_(realm), surveyor_(surveyor) {}

  // See Cluster.
  void Migrate(DungeonId dungeon, const std::string& node, const Done& done);
  void Drain(const std::string& node, const Done& done);

 private:
  struct Migration {
    DungeonId dungeon;
    std::string node;
    Time deadline;
    Done done;
  };

  absl::StatusOr<Cluster::Member> Find(const std::string& name) const;
  absl::Status CheckHasOthers(const proto::NodeRecord& node) const;
  void HandOver(const Migration& migration);
  void AwaitArrival(const Migration& migration, uint32_t node, Time until);
  void Ask(DungeonId dungeon, const proto::Input::HandOver& request,
           std::function<void(const Reply::Result&)> on_answer);
  void AwaitEmpty(const proto::NodeRecord& node, const Done& done);

  Life& life_;
  Loop& loop_;
  const View& view_;
  const RealmState& realm_;
  Surveyor& surveyor_;
};

}  // namespace realmkeep::cluster
