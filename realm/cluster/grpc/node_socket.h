#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <string>
#include <utility>

#include "task/listening_socket.h"

namespace realmkeep::cluster {

// The socket that the other nodes call. gRPC's own listener does not say why it cannot listen.
// For one thread at a time.
class NodeSocket {
 public:
  // See ListenForNodes.
  static absl::StatusOr<std::unique_ptr<NodeSocket>> Listen(const std::string& listen,
                                                            const std::string& advertise);

  // Once. `adopt` takes charge of each connection, on a thread of this socket's own.
  absl::Status Accept(ListeningSocket::Adopt adopt) {
    return socket_.Accept("nodes-accept", std::move(adopt));
  }

  // What the others should dial.
  const std::string& address() const { return address_; }

 private:
  explicit NodeSocket(int descriptor) : socket_(descriptor) {}

  ListeningSocket socket_;
  std::string address_;
};

}  // namespace realmkeep::cluster
