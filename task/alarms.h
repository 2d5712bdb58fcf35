#pragma once

#include <atomic>
#include <map>
#include <memory>

#include "base/time.h"
#include "task/owning_queue.h"

namespace realmkeep {

// The deadlines of a pool's sleeping actors. Any worker may set one or ring those that are due,
// and none waits for another: the schedule belongs to whichever worker is ringing.
template <class Sleeper>
class Alarms {
 public:
  // Replaces the sleeper's alarm, so there is one for each at most. Returns whether this is now the
  // earliest, so that sleeping workers need to know.
  bool Set(Time due, std::weak_ptr<Sleeper> sleeper) {
    requests_.Push(std::make_unique<Alarm>(Alarm{due, std::move(sleeper)}));
    return Lower(due);
  }

  Time earliest() const { return earliest_.load(); }

  // Calls `sleeper.Ring(due)` for those due by `now`, unless another worker is at it.
  void Ring(Time now) {
    if (ringing_.exchange(true)) return;
    earliest_ = kNever;
    while (const auto request = requests_.Pop()) Schedule(*request);
    while (!by_due_.empty() && by_due_.begin()->first <= now) {
      const auto alarm = by_due_.extract(by_due_.begin());
      by_sleeper_.erase(alarm.mapped());
      if (const auto sleeper = alarm.mapped().lock()) sleeper->Ring(alarm.key());
    }
    if (!by_due_.empty()) Lower(by_due_.begin()->first);
    ringing_ = false;
  }

 private:
  struct Alarm {
    Time due;
    std::weak_ptr<Sleeper> sleeper;
  };

  using ByDue = std::multimap<Time, std::weak_ptr<Sleeper>>;

  void Schedule(const Alarm& alarm) {
    const auto [entry, is_new] = by_sleeper_.try_emplace(alarm.sleeper);
    if (!is_new) by_due_.erase(entry->second);
    entry->second = by_due_.emplace(alarm.due, alarm.sleeper);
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
  ByDue by_due_;
  std::map<std::weak_ptr<Sleeper>, typename ByDue::iterator, std::owner_less<>> by_sleeper_;
};

}  // namespace realmkeep
