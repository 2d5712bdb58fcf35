#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "realm/cluster/database.h"
#include "realm/control/cluster.h"

namespace realmkeep::cluster {

// What one node knows of the others, and of who owns what, at one version of the realm. The
// exchange's thread writes it, and any thread but a dungeon's may read it.
class View {
 public:
  void Apply(const Database::Changes& changes, const std::vector<DungeonId>& deleted);
  void SetReport(uint32_t node, proto::NodeReport report);
  void SetSummary(std::map<uint32_t, double> loads, std::vector<std::string> problems);

  uint64_t version() const;
  Owner OwnerOf(DungeonId dungeon) const;
  // FENCED for one that it does not know.
  proto::NodeRecord::State StateOf(uint32_t node) const;
  bool IsLive(uint32_t node) const { return StateOf(node) != proto::NodeRecord::FENCED; }
  // Empty unless it is live.
  std::string NameOf(uint32_t node) const;
  std::vector<Cluster::Member> Members() const;
  std::vector<std::string> problems() const;

 private:
  // Needs the mutex.
  void Count(DungeonId dungeon, const Owner& owner, int change);

  mutable std::mutex mutex_;
  uint64_t version_ = 0;
  std::map<uint32_t, Cluster::Member> members_;
  absl::flat_hash_map<DungeonId, Owner> owners_;
  std::vector<std::string> problems_;
};

}  // namespace realmkeep::cluster
