#pragma once

#include <atomic>
#include <cstdint>

#include "task/clock.h"

namespace realmkeep {

// Lets threads sleep until a lock-free condition may hold. A sleeper takes a Ticket, looks at the
// condition once more, and only then sleeps; whoever makes the condition true then calls Notify.
class EventCount {
 public:
  class Ticket {
   public:
    explicit Ticket(EventCount& events);
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;
    ~Ticket();

    // Returns by `deadline`, at once if there was a Notify since the ticket was taken, and
    // sometimes for no reason.
    void Sleep(const Clock& clock, Time deadline) const;

   private:
    EventCount& events_;
    uint32_t epoch_;
  };

  // One load, unless somebody holds a ticket.
  void NotifyOne() {
    if (sleepers_.load() != 0) Wake(1);
  }
  void NotifyAll() {
    if (sleepers_.load() != 0) Wake(INT32_MAX);
  }

 private:
  void Wake(int threads);

  std::atomic<uint32_t> epoch_ = 0;
  std::atomic<uint32_t> sleepers_ = 0;
};

}  // namespace realmkeep
