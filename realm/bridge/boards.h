#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "realm/bridge/inbox.h"
#include "realm/bridge/relay.h"

namespace realmkeep::bridge {

// Keeps the latest snapshot of each board, and asks each one's producer for the next. A producer
// has one question open at most, and a snapshot that is not taken is overwritten, so a slow reader
// costs nothing. It belongs to the bridge's thread.
class Boards {
 public:
  Boards(RealmCore& realm, Inbox& inbox, const Relay& relay, std::string realm_name)
      : realm_(realm), inbox_(inbox), relay_(relay), realm_name_(std::move(realm_name)) {}

  // Sorted. A reload changes them, from the next call of Produce.
  std::vector<std::string> Names() const;

  // Every board is to be produced now, and sent even if it has not changed.
  void Refresh();

  // Asks the producers of those that are due.
  void Produce(Time now);

  // Whether each has a snapshot to take.
  bool AreAllReady() const;
  // Gives those that have none a snapshot that says so.
  void StopWaiting();

  // The lines of those that have changed.
  std::vector<std::string> TakeLines();

 private:
  struct Board {
    Time due = Time::min();
    bool is_asked = false;
    std::optional<Result> latest;
    bool is_unsent = false;
  };

  // What a dungeon had done when the board last looked.
  struct Sample {
    uint64_t busy_us = 0;
    Time at;
  };

  void Produce(const std::string& name, const BridgeFunction* function, Time now);
  void Post(const std::string& name, const Result& result);
  std::string DescribeRealm(Time now) const;
  std::string DescribeDungeons(Time now);

  RealmCore& realm_;
  Inbox& inbox_;
  const Relay& relay_;
  const std::string realm_name_;
  const Time started_ = realm_.node.clock->Now();
  std::map<std::string, Board> boards_;
  absl::flat_hash_map<DungeonId, Sample> samples_;
};

}  // namespace realmkeep::bridge
