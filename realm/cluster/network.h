#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "proto/cluster.pb.h"

namespace realmkeep::cluster {

// Carries bytes between nodes, which it knows by their boot numbers. It may lose, double or delay a
// frame, but it never alters one, or mistakes its sender. No call waits.
class Network {
 public:
  // Called on any thread. It must not wait.
  using Receiver = std::function<void(uint32_t from, std::string frame)>;

  virtual ~Network() = default;

  // Once. Until then, and once Close has returned, nothing is received.
  virtual void Open(uint32_t self, Receiver receiver) = 0;
  virtual void Close() = 0;

  // From now on it talks to these nodes, and to no other.
  virtual void Meet(std::span<const proto::NodeRecord> peers) = 0;

  // Frames are dropped while there is no connection, and not queued for one.
  virtual void Send(uint32_t to, std::string frame) = 0;
};

}  // namespace realmkeep::cluster
