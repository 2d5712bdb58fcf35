#include "task/post/port.h"

#include "base/check.h"
#include "base/limits.h"
#include "base/status.h"

namespace realmkeep {

Port::Port(DungeonId id, std::shared_ptr<Strand> strand)
    : id_(id), strand_(std::move(strand)), mailbox_(limits::kMaxMailboxTasks) {}

Mailbox::Posted Port::Post(std::unique_ptr<Task> task) {
  const Mailbox::Posted posted = mailbox_.Post(std::move(task));
  if (posted == Mailbox::Posted::kAccepted) strand_->Wake();
  return posted;
}

void Port::PostReserved(std::unique_ptr<Task> task) {
  mailbox_.PostReserved(std::move(task));
  strand_->Wake();
}

bool Port::Admit() {
  uint64_t in_flight = in_flight_.load(std::memory_order_relaxed);
  do {
    if ((in_flight & kClosedBit) != 0) return false;
  } while (!in_flight_.compare_exchange_weak(in_flight, in_flight + 1));
  return true;
}

void Port::Release(uint64_t envelopes) {
  const uint64_t before = in_flight_.fetch_sub(envelopes);
  RK_CHECK(envelopes <= (before & ~kClosedBit));
  if (before - envelopes == kClosedBit) strand_->Wake();
}

void Port::Close() {
  mailbox_.Close();
  in_flight_ |= kClosedBit;
}

std::shared_ptr<void> Port::Pin(std::shared_ptr<Port> port) {
  Port* const pinned = port.get();
  const bool is_here = (pinned->pins_++ & kAwayBit) == 0;
  std::shared_ptr<void> pin(pinned, [port = std::move(port)](void* /*pinned*/) {
    if (--port->pins_ == kAwayBit) port->strand_->Wake();
  });
  return is_here ? pin : nullptr;
}

absl::Status StatusOf(Mailbox::Posted posted) {
  switch (posted) {
    case Mailbox::Posted::kAccepted:
      return absl::OkStatus();
    case Mailbox::Posted::kFull:
      return Unavailable("its mailbox is at the limit of {} Tasks", limits::kMaxMailboxTasks);
    case Mailbox::Posted::kClosed:
      break;
  }
  return Refused("it is stopped");
}

}  // namespace realmkeep
