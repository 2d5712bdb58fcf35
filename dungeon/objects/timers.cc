#include "dungeon/objects/timers.h"

namespace realmkeep {

int NextTimerOf(const ObjectRecord& record) {
  if (record.own == nullptr) return -1;
  const std::vector<Timer>& timers = record.own->timers;
  int next = -1;
  for (int i = 0; i < std::ssize(timers); ++i) {
    if (!timers[i].type->inert && (next < 0 || timers[i].due < timers[next].due)) next = i;
  }
  return next;
}

void TimerQueue::Add(Slot slot, const ObjectRecord& record) {
  if (const int next = NextTimerOf(record); next >= 0) {
    queue_.insert({record.own->timers[next].due, slot});
  }
}

void TimerQueue::Remove(Slot slot, const ObjectRecord& record) {
  if (const int next = NextTimerOf(record); next >= 0) {
    queue_.erase({record.own->timers[next].due, slot});
  }
}

}  // namespace realmkeep
