#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <string>

#include "realm/cluster/network.h"

namespace realmkeep::cluster {

// A Network of gRPC streams, and what its node must publish in its NodeRecord to be reached on it.
struct NodeListener {
  std::shared_ptr<Network> network;
  std::string address;
  // In PEM. Its key is made anew for each listener, and never leaves the process.
  std::string certificate;
};

// Listens at `listen`, which is HOST:PORT, where port 0 takes a free one. The other nodes dial
// `advertise`, which is HOST or HOST:PORT, or else, if that is empty, where it listens.
absl::StatusOr<NodeListener> ListenForNodes(const std::string& listen,
                                            const std::string& advertise);

}  // namespace realmkeep::cluster
