#pragma once

#include <absl/status/statusor.h>

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <thread>

namespace realmkeep {

// Accepts connections to a Unix socket, on a thread of its own. gRPC's own listener gives up for
// good once the process has run out of descriptors; this one goes on when there are some again.
class Acceptor {
 public:
  // Only this user may connect. `adopt` takes charge of each connection, which does not block.
  static absl::StatusOr<std::unique_ptr<Acceptor>> Start(std::string path,
                                                         std::function<void(int descriptor)> adopt);

  // Removes the socket.
  ~Acceptor();

 private:
  explicit Acceptor(std::string path) : path_(std::move(path)) {}

  absl::Status Listen();
  void Run(const std::function<void(int)>& adopt) const;

  const std::string path_;
  int socket_ = -1;
  std::atomic<bool> ending_ = false;
  std::thread thread_;
};

}  // namespace realmkeep
