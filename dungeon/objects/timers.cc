#include "dungeon/objects/timers.h"

namespace realmkeep {

int NextTimerOf(const ObjectRecord& record) {
  if (record.own == nullptr) return -1;
  const std::vector<Timer>& timers = record.own->timers;
  int next = -1;
  for (int i = 0; i < std::ssize(timers); ++i) {
    if (timers[i].stalled || timers[i].type->inert) continue;
    if (next < 0 || timers[i].due < timers[next].due) next = i;
  }
  return next;
}

void TimerQueue::Add(Slot slot, const ObjectRecord& record) {
  if (const int next = NextTimerOf(record); next >= 0) {
    queue_.insert({record.own->timers[next].due, slot});
  }
  if (record.own == nullptr) return;
  int stalled = 0;
  for (const Timer& timer : record.own->timers) stalled += timer.stalled && !timer.type->inert;
  if (stalled > 0) [[unlikely]] {
    AddStalled(slot, stalled);
  }
}

void TimerQueue::Remove(Slot slot, const ObjectRecord& record) {
  if (const int next = NextTimerOf(record); next >= 0) {
    queue_.erase({record.own->timers[next].due, slot});
  }
  if (stalled_count_ > 0) [[unlikely]] {
    RemoveStalled(slot);
  }
}

void TimerQueue::AddStalled(Slot slot, int count) {
  stalled_.emplace(slot, count);
  stalled_count_ += count;
  stalled_changed_ = true;
}

void TimerQueue::RemoveStalled(Slot slot) {
  const auto found = stalled_.find(slot);
  if (found == stalled_.end()) return;
  stalled_count_ -= found->second;
  stalled_.erase(found);
  stalled_changed_ = true;
}

}  // namespace realmkeep
