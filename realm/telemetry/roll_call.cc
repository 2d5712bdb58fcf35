#include "realm/telemetry/roll_call.h"

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "base/status.h"
#include "task/thread.h"

namespace realmkeep {
namespace {

// A note is one of these, and then the call's ticket.
constexpr char kRequestMark = '?';
constexpr char kAnswerMark = '!';

constexpr std::chrono::seconds kRollCallPatience{2};

}  // namespace

absl::StatusOr<std::unique_ptr<RollCall>> RollCall::Start(Cluster& cluster, Cluster::Topic topic,
                                                          std::function<void()> work) {
  std::unique_ptr<RollCall> roll(new RollCall(cluster, topic));
  RK_ASSIGN_OR_RETURN(
      roll->thread_,
      StartThread("roll-call", [&self = *roll, work = std::move(work)] { self.Serve(work); }));
  cluster.Listen(
      topic, [&self = *roll](uint32_t from, const std::string& note) { self.Hear(from, note); });
  return roll;
}

RollCall::~RollCall() {
  if (!thread_.joinable()) return;
  cluster_.Listen(topic_, nullptr);
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

absl::Status RollCall::Call() {
  std::map<uint32_t, std::string> others;
  for (const Cluster::Member& member : cluster_.Members()) {
    const proto::NodeRecord& node = member.record;
    const bool serves =
        node.state() == proto::NodeRecord::UP || node.state() == proto::NodeRecord::DRAINING;
    if (serves && node.boot() != cluster_.self().boot()) others[node.boot()] = node.name();
  }
  std::unique_lock lock(mutex_);
  const auto call = awaited_.emplace(std::to_string(++calls_), others).first;
  lock.unlock();
  for (const auto& [boot, name] : others) cluster_.Tell(boot, topic_, kRequestMark + call->first);
  lock.lock();
  changed_.wait_for(lock, kRollCallPatience, [&] { return call->second.empty(); });
  std::vector<std::string> silent;
  for (const auto& [boot, name] : call->second) silent.push_back(name);
  awaited_.erase(call);
  if (silent.empty()) return absl::OkStatus();
  return Unavailable("these nodes have not answered: {}", fmt::join(silent, ", "));
}

void RollCall::Hear(uint32_t from, const std::string& note) {
  const std::lock_guard lock(mutex_);
  if (note.starts_with(kRequestMark)) {
    requests_.push_back({from, note.substr(1)});
  } else if (note.starts_with(kAnswerMark)) {
    if (const auto call = awaited_.find(note.substr(1)); call != awaited_.end())
      call->second.erase(from);
  }
  changed_.notify_all();
}

void RollCall::Serve(const std::function<void()>& work) {
  while (true) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return is_stopping_ || !requests_.empty(); });
    if (is_stopping_) return;
    const std::vector<Request> requests = std::exchange(requests_, {});
    lock.unlock();
    work();
    for (const auto& [from, ticket] : requests) cluster_.Tell(from, topic_, kAnswerMark + ticket);
  }
}

}  // namespace realmkeep
