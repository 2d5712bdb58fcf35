#pragma once

#include <atomic>
#include <memory>
#include <queue>
#include <vector>

#include "base/time.h"
#include "task/owning_queue.h"

namespace realmkeep {

// The deadlines of a pool's sleeping actors. Any worker may set one or ring those that are due,
// and none waits for another: the heap belongs to whichever worker is ringing.
template <class Sleeper>
class Alarms {
 public:
  // Returns whether this is now the earliest, so that sleeping workers need to know.
  bool Set(Time due, std::weak_ptr<Sleeper> sleeper) {
    requests_.Push(std::make_unique<Alarm>(Alarm{due, std::move(sleeper)}));
    return Lower(due);
  }

  Time earliest() const { return earliest_.load(); }

  // Calls `sleeper.Ring(due)` for those due by `now`, unless another worker is at it.
  void Ring(Time now) {
    if (ringing_.exchange(true)) return;
    earliest_ = kNever;
    while (const auto request = requests_.Pop()) heap_.push(std::move(*request));
    for (; !heap_.empty() && heap_.top().due <= now; heap_.pop()) {
      if (const auto sleeper = heap_.top().sleeper.lock()) sleeper->Ring(heap_.top().due);
    }
    if (!heap_.empty()) Lower(heap_.top().due);
    ringing_ = false;
  }

 private:
  struct Alarm {
    bool operator>(const Alarm& other) const { return due > other.due; }

    Time due;
    std::weak_ptr<Sleeper> sleeper;
  };

  bool Lower(Time due) {
    for (Time earliest = earliest_.load(); due < earliest;) {
      if (earliest_.compare_exchange_weak(earliest, due)) return true;
    }
    return false;
  }

  OwningQueue<Alarm> requests_;
  std::atomic<Time> earliest_ = kNever;
  std::atomic<bool> ringing_ = false;
  std::priority_queue<Alarm, std::vector<Alarm>, std::greater<>> heap_;
};

}  // namespace realmkeep
