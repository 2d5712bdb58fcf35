#include "task/event_count.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>

namespace realmkeep {

// A bare futex, because std::atomic::wait takes no deadline and a condition variable would make
// the waker take a lock.

EventCount::Ticket::Ticket(EventCount& events) : events_(events) {
  ++events_.sleepers_;
  epoch_ = events_.epoch_.load();
}

EventCount::Ticket::~Ticket() { --events_.sleepers_; }

void EventCount::Ticket::Sleep(const Clock& clock, Time deadline) const {
  timespec timeout{};
  if (deadline != kNever) {
    const int64_t left_us = (deadline - clock.Now()).count();
    if (left_us <= 0) return;
    timeout = {.tv_sec = left_us / 1'000'000, .tv_nsec = left_us % 1'000'000 * 1000};
  }
  syscall(SYS_futex, &events_.epoch_, FUTEX_WAIT_PRIVATE, epoch_,
          deadline == kNever ? nullptr : &timeout);
}

void EventCount::Wake(int threads) {
  ++epoch_;
  syscall(SYS_futex, &epoch_, FUTEX_WAKE_PRIVATE, threads);
}

}  // namespace realmkeep
