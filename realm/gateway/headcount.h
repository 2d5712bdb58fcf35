#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>

namespace realmkeep::gateway {

// Counts connections against the limits, in all and for each address. A connection holds a place
// until its conversation is over, and a socket until it has closed, which may be seconds later. If
// those were one, clients that keep trying a full realm would keep it full. It belongs to the
// gateway's thread.
class Headcount {
 public:
  enum class Room : uint8_t { kToStay, kToBeTurnedAway, kNone };

  Headcount(int64_t most, int64_t most_per_host) : most_(most), most_per_host_(most_per_host) {}

  // Unless there is no room at all, OnOver and then OnClosed must follow.
  Room OnCall(const std::string& host);
  void OnOver(const std::string& host);
  void OnClosed(const std::string& host);

  int64_t sockets() const { return all_.sockets; }

 private:
  struct Tally {
    Room RoomUnder(int64_t limit) const;

    int64_t places = 0;
    int64_t sockets = 0;
  };

  const int64_t most_;
  const int64_t most_per_host_;
  Tally all_;
  absl::flat_hash_map<std::string, Tally> by_host_;
};

}  // namespace realmkeep::gateway
