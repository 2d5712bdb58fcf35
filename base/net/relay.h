#pragma once

// For the sources of this folder alone.

#include <absl/functional/any_invocable.h>

#include <vector>

#include "base/net/context.h"

namespace realmkeep::net {

// Carries work from one loop's thread to another's, in order. All that is sent before the first
// loop's next turn goes together.
class Shuttle {
 public:
  using Work = absl::AnyInvocable<void()>;

  Shuttle(Loop& from, Loop& to) : from_(from), to_(to) {}

  void Send(Work work);
  void Discard() { load_.clear(); }

 private:
  void Depart();

  Loop& from_;
  Loop& to_;
  std::vector<Work> load_;
};

// The ways between the loop that has some sockets and the one that has their parties.
class Relay {
 public:
  Relay(Loop& home, Loop& sockets) : home(home), sockets(sockets) {}

  bool is_direct() const { return &home == &sockets; }

  Loop& home;
  Loop& sockets;
  Shuttle to_home{sockets, home};
  Shuttle to_sockets{home, sockets};
};

}  // namespace realmkeep::net
