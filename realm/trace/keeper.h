#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "realm/host/node.h"
#include "realm/trace/archive.h"

namespace realmkeep {
class Cluster;
class RollCall;
}  // namespace realmkeep

namespace realmkeep::trace {

// Moves a realm's traces from their feed to their archive, on a thread of its own. If that fails,
// entries are lost and play goes on. Destroy it before the realm.
class Keeper {
 public:
  // `cluster` is null on one machine.
  static absl::StatusOr<std::unique_ptr<Keeper>> Start(Node& node, Cluster* cluster,
                                                       std::unique_ptr<Archive> archive,
                                                       Retention retention);
  ~Keeper();

  // Writes what the feed has, on the caller's thread, and has the other nodes do likewise. It does
  // not wait long for one that is silent. Not for dungeon threads.
  absl::Status Flush();

 private:
  Keeper(Node& node, std::unique_ptr<Archive> archive, Retention retention);

  void Run();
  absl::Status FlushOwn();
  absl::Status Write();

  Node& node_;
  const Retention retention_;
  std::unique_ptr<RollCall> others_;

  std::mutex mutex_;
  std::condition_variable stop_;
  bool stopping_ = false;
  const std::unique_ptr<Archive> archive_;
  // By the feed, as far as the archive says so; and by writes that failed.
  uint64_t dropped_ = 0;
  uint64_t lost_ = 0;
  Time next_pruning_ = Time::min();
  bool is_failing_ = false;
  std::thread thread_;
};

}  // namespace realmkeep::trace
