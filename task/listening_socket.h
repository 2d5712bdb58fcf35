#pragma once

#include <absl/status/status.h>

#include <atomic>
#include <functional>
#include <string_view>
#include <thread>

namespace realmkeep {

// Owns a socket, and accepts its connections on a thread of its own. gRPC's listener gives up for
// good once the process has run out of descriptors; this one goes on when there are some again.
class ListeningSocket {
 public:
  // Takes charge of a connection, which does not block.
  using Adopt = std::function<void(int descriptor)>;

  explicit ListeningSocket(int descriptor) : descriptor_(descriptor) {}
  ~ListeningSocket();

  // Once, after the socket has begun to listen.
  absl::Status Accept(std::string_view thread_name, Adopt adopt);

  int descriptor() const { return descriptor_; }

 private:
  const int descriptor_;
  std::atomic<bool> ending_ = false;
  std::thread thread_;
};

}  // namespace realmkeep
