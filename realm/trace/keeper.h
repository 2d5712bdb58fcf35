#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "realm/host/node.h"
#include "realm/trace/trace_file.h"

namespace realmkeep::trace {

// Moves a realm's traces from their feed to their file, on a thread of its own. If the file fails,
// entries are lost and play goes on. Destroy it before the realm.
class Keeper {
 public:
  static absl::StatusOr<std::unique_ptr<Keeper>> Start(Node& node, std::filesystem::path world,
                                                       Retention retention);
  ~Keeper();

  // Writes what the feed has, on the caller's thread. Not for dungeon threads.
  absl::Status Flush();

 private:
  Keeper(Node& node, std::filesystem::path world, Retention retention)
      : node_(node), world_(std::move(world)), retention_(retention) {}

  void Run();
  absl::Status Write();
  absl::Status Add(const std::vector<Feed::Item>& batch, uint64_t missing);

  Node& node_;
  const std::filesystem::path world_;
  const Retention retention_;

  std::mutex mutex_;
  std::condition_variable stop_;
  bool stopping_ = false;
  // Opened when there is first something to write or to prune.
  std::optional<Writer> writer_;
  // By the feed, as far as the file says so; and by writes that failed.
  uint64_t dropped_ = 0;
  uint64_t lost_ = 0;
  Time next_pruning_ = Time::min();
  bool is_failing_ = false;
  std::thread thread_;
};

}  // namespace realmkeep::trace
