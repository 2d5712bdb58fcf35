#pragma once

// How a node of a cluster begins to serve, how it leaves, and how its life is cut short.

#include <absl/status/status.h>

#include <functional>

#include "realm/control/cluster.h"
#include "realm/daemon/watchdog.h"

namespace realmkeep {

// For the main thread. It is cancelled by a request to stop.
absl::Status AwaitServing(Cluster& cluster, Watchdog& watchdog);

// For the main thread. Has the other nodes take this one's dungeons, and waits for as long as they
// keep doing so. With no other node up it returns at once.
void HandOver(Cluster& cluster, Watchdog& watchdog);

// Makes a ClusterSetup::on_end, which never returns. The process exits with 1; or, if a replica has
// taken the database's place, it runs its program anew with the same arguments.
std::function<void(const absl::Status& why)> MakeNodeEnder(int argc, char** argv);

}  // namespace realmkeep
