#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <string>

#include "base/limits.h"
#include "realm/boot.h"
#include "realm/cluster/database.h"
#include "realm/cluster/network.h"

namespace realmkeep::cluster {

// Compiles what CatalogReading::sources held, to a catalog that reads and writes as `saved` does.
using CatalogCompiler = std::function<absl::StatusOr<std::shared_ptr<const Catalog>>(
    const proto::Catalog& saved, const std::string& sources)>;

// What a node takes from outside, beyond its RealmSetup.
struct ClusterSetup {
  std::shared_ptr<Database> database;
  std::shared_ptr<Network> network;
  // As it was given to the Joiner.
  proto::NodeRecord self;
  CatalogCompiler compile;
  // Whether dungeons are moved for load while this node has the registrar.
  bool rebalances = true;
  // One is swept with each renewal. A simulation has one, so that entries are soon forgotten.
  size_t directory_shards = limits::kDirectoryCacheMs / limits::kRenewalMs;
  // Called once, on any thread, when the node can never save again, or cannot follow a reload. The
  // process should then end at once. See IsOutdated.
  std::function<void(const absl::Status& why)> on_end;
};

// One life of one node in the database.
class Membership {
 public:
  virtual ~Membership() = default;

  // For a node that will not come up after all, so that nobody waits for its lease. It waits.
  virtual void Resign() = 0;
};

}  // namespace realmkeep::cluster
