#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <string>

#include "task/listening_socket.h"

namespace realmkeep {

// Accepts connections to a Unix socket, on a thread of its own.
class Acceptor {
 public:
  // Only this user may connect.
  static absl::StatusOr<std::unique_ptr<Acceptor>> Start(std::string path,
                                                         ListeningSocket::Adopt adopt);

  // Removes the socket.
  ~Acceptor();

 private:
  explicit Acceptor(std::string path);

  absl::Status Listen();

  const std::string path_;
  ListeningSocket socket_;
};

}  // namespace realmkeep
