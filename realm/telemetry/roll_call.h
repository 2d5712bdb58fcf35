#pragma once

#include <absl/status/statusor.h>

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "realm/control/cluster.h"

namespace realmkeep {

// Has the other nodes of a cluster each do a piece of work that may wait, such as writing what they
// hold. Each has a RollCall on the same topic, which does that work on a thread of its own. Any
// thread that may wait can use it. Destroy it before the cluster.
class RollCall {
 public:
  static absl::StatusOr<std::unique_ptr<RollCall>> Start(Cluster& cluster, Cluster::Topic topic,
                                                         std::function<void()> work);
  ~RollCall();

  // Returns once each has done it. After two seconds it is unavailable, and names the silent.
  absl::Status Call();

 private:
  struct Request {
    uint32_t from = 0;
    std::string ticket;
  };

  RollCall(Cluster& cluster, Cluster::Topic topic) : cluster_(cluster), topic_(topic) {}

  void Hear(uint32_t from, const std::string& note);
  void Serve(const std::function<void()>& work);

  Cluster& cluster_;
  const Cluster::Topic topic_;

  std::mutex mutex_;
  std::condition_variable changed_;
  uint64_t calls_ = 0;
  // By the ticket of each call that is under way: the nodes that have not answered, with names.
  std::map<std::string, std::map<uint32_t, std::string>> awaited_;
  std::vector<Request> requests_;
  bool is_stopping_ = false;
  std::thread thread_;
};

}  // namespace realmkeep
