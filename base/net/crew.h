#pragma once

#include <memory>
#include <vector>

#include "base/net/loop.h"

namespace realmkeep::net {

class Relay;

// Further loops, which take over the sockets of a busy one: their system calls, TLS, HTTP and
// WebSocket framing. Its listeners, and all that they call, stay on the first loop's thread.
class Crew {
 public:
  // `home` keeps so many sockets for itself. Each later one goes to the helper that has fewest.
  Crew(Loop& home, int helpers, size_t sockets_at_home);
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  // No loop may be running, and `home` cannot run again.
  ~Crew();

  // Each needs a thread to run it.
  const std::vector<std::unique_ptr<Loop>>& helpers() const { return helpers_; }

 private:
  Loop& home_;
  std::vector<std::unique_ptr<Loop>> helpers_;
  // The first is that of `home` itself. Each socket holds the one of its loop.
  std::vector<std::shared_ptr<Relay>> relays_;
};

}  // namespace realmkeep::net
