#pragma once

#include <absl/status/status.h>

#include <functional>
#include <map>
#include <memory>
#include <utility>

#include "task/clock.h"
#include "task/post/port.h"

namespace realmkeep::cluster {

// One thread's worth of closures and timers, for the parts of a node that keep the cluster going.
// Its executor must halt before it is destroyed.
class Loop {
 public:
  using Work = std::function<void()>;

  Loop(std::shared_ptr<Strand> strand, const Clock& clock)
      : port_(std::make_shared<Port>(DungeonId::kNone, std::move(strand))), clock_(clock) {}
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop() { Discard(); }

  // `end_turn` follows each run of closures, and says when it next wants to be called.
  absl::Status Start(std::function<Time()> end_turn);

  // For any thread.
  void Post(Work work) const { PostTo(port_, std::move(work)); }

  // A callback for any thread, which has `work` called with the same arguments on this one. It may
  // outlive the loop, and then does nothing.
  auto Here(auto work) const {
    return [port = std::weak_ptr(port_), work = std::move(work)](auto... arguments) {
      PostTo(port.lock(), [work, ... arguments = std::move(arguments)]() mutable {
        work(std::move(arguments)...);
      });
    };
  }

  // For its own thread.
  void After(Duration pause, Work work) { timers_.emplace(now() + pause, std::move(work)); }
  Time now() const { return clock_.Now(); }

  // Destroys all that waits, once the executor has halted.
  void Discard();

 private:
  class Runner;

  static void PostTo(const std::shared_ptr<Port>& port, Work work);

  const std::shared_ptr<Port> port_;
  const Clock& clock_;
  std::multimap<Time, Work> timers_;
};

}  // namespace realmkeep::cluster
