#include "realm/cluster/loop.h"

#include <algorithm>

namespace realmkeep::cluster {

class Loop::Runner final : public Actor {
 public:
  Runner(Loop& loop, std::function<Time()> end_turn)
      : loop_(loop), end_turn_(std::move(end_turn)) {}

  Time RunTurn() override {
    constexpr int kClosuresPerTurn = 256;
    int count = 0;
    for (; count < kClosuresPerTurn; ++count) {
      const std::unique_ptr<Task> task = loop_.port_->Take();
      if (task == nullptr) break;
      task->Run(*this);
    }
    auto& timers = loop_.timers_;
    if (!timers.empty() && timers.begin()->first <= loop_.now())
      timers.extract(timers.begin()).mapped()();
    const Time due = end_turn_();
    if (count == kClosuresPerTurn) return loop_.now();
    return timers.empty() ? due : std::min(due, timers.begin()->first);
  }

 private:
  Loop& loop_;
  const std::function<Time()> end_turn_;
};

absl::Status Loop::Start(std::function<Time()> end_turn) {
  return port_->strand().Start(std::make_unique<Runner>(*this, std::move(end_turn)));
}

void Loop::PostTo(const std::shared_ptr<Port>& port, Work work) {
  if (port != nullptr)
    port->PostReserved(MakeTask<Actor>([work = std::move(work)](Actor&) { work(); }));
}

void Loop::Discard() {
  timers_.clear();
  while (port_->Take() != nullptr) {
  }
}

}  // namespace realmkeep::cluster
