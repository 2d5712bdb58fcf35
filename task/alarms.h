#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <thread>
#include <vector>

#include "base/fence.h"
#include "base/time.h"
#include "task/owning_queue.h"

namespace realmkeep {

// The deadlines of a pool's sleeping actors. Any worker may set one or ring those that are due,
// and none waits for another: the schedule belongs to whichever worker is ringing.
//
// An alarm cannot be taken back. A Sleeper knows which of its own still counts, and answers
// `IsSetFor(due)`; the others are swept out once they could be half of all.
template <class Sleeper>
class Alarms {
 public:
  // Returns whether this is now the earliest, so that sleeping workers need to know.
  bool Set(Time due, std::weak_ptr<Sleeper> sleeper) {
    requests_.Push(std::make_unique<Alarm>(Alarm{due, std::move(sleeper)}));
    return Lower(due);
  }

  // It stays in the past while a worker is ringing, so that no other goes to sleep without a
  // deadline and leaves every alarm to one that may be about to take a long turn.
  Time earliest() const { return earliest_.load(); }

  // Calls `sleeper.Ring(due)` for those due by `now`, unless another worker is at it. Returns the
  // same as Set.
  bool Ring(Time now) {
    if (ringing_.exchange(true)) {
      std::this_thread::yield();
      return false;
    }
    TakeRequests();
    while (Next() <= now) {
      std::ranges::pop_heap(heap_, std::greater(), &Alarm::due);
      if (const auto sleeper = heap_.back().sleeper.lock()) sleeper->Ring(heap_.back().due);
      heap_.pop_back();
    }
    earliest_ = Next();
    // That may have overwritten the news of a later request.
    FenceBeforePop();
    TakeRequests();
    const bool lowered = Lower(Next());
    ringing_ = false;
    return lowered;
  }

  // Only while no worker is ringing.
  size_t size() const { return heap_.size(); }

 private:
  struct Alarm {
    Time due;
    std::weak_ptr<Sleeper> sleeper;
  };

  Time Next() const { return heap_.empty() ? kNever : heap_.front().due; }

  void TakeRequests() {
    while (const auto request = requests_.Pop()) {
      heap_.push_back(std::move(*request));
      std::ranges::push_heap(heap_, std::greater(), &Alarm::due);
    }
    if (heap_.size() <= sweep_above_) return;
    std::erase_if(heap_, [](const Alarm& alarm) {
      const auto sleeper = alarm.sleeper.lock();
      return sleeper == nullptr || !sleeper->IsSetFor(alarm.due);
    });
    std::ranges::make_heap(heap_, std::greater(), &Alarm::due);
    sweep_above_ = 2 * heap_.size();
  }

  bool Lower(Time due) {
    for (Time earliest = earliest_.load(); due < earliest;) {
      if (earliest_.compare_exchange_weak(earliest, due)) return true;
    }
    return false;
  }

  OwningQueue<Alarm> requests_;
  std::atomic<Time> earliest_ = kNever;
  std::atomic<bool> ringing_ = false;
  std::vector<Alarm> heap_;
  size_t sweep_above_ = 0;
};

}  // namespace realmkeep
