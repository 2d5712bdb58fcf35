#pragma once

#include <sys/types.h>

#include <condition_variable>
#include <functional>
#include <future>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "tools/realm-load/cluster/loopback.h"

namespace realmkeep::load {

// Relays connections between numbered parties on loopback, and can cut any two of them apart. As on
// a broken network, nothing is then refused or closed: all waits, and comes late once it is healed.
// One thread makes the calls. The parties must have hung up by the time it is destroyed.
class Switchboard {
 public:
  Switchboard() = default;
  Switchboard(const Switchboard&) = delete;
  Switchboard& operator=(const Switchboard&) = delete;
  ~Switchboard();

  // Returns a port that leads to `to`, which `dial` reaches. Without `from`, a caller is known by
  // its process.
  int Open(std::optional<int> from, int to, std::function<Socket()> dial);
  void SetProcess(int party, pid_t process);

  void Cut(int one, int other);
  void Heal();

 private:
  struct Entrance {
    std::optional<int> from;
    int to = 0;
    std::function<Socket()> dial;
    ReservedPort port;
    std::future<void> accepting;
  };

  void Accept(const Entrance& entrance);
  void Relay(const Entrance& entrance, const Socket& caller);
  std::optional<int> Identify(const Socket& caller);
  void AwaitWay(std::optional<int> from, int to);

  std::mutex mutex_;
  std::condition_variable healed_;
  std::map<int, pid_t> processes_;
  std::set<std::pair<int, int>> cuts_;
  std::list<Entrance> entrances_;
};

}  // namespace realmkeep::load
