#include "task/mailbox.h"

#include "task/owning_queue.h"

namespace realmkeep {

Mailbox::Mailbox(size_t capacity)
    : capacity_(capacity), tasks_(std::make_unique<OwningQueue<Task>>()) {}

Mailbox::~Mailbox() = default;

Mailbox::Posted Mailbox::Post(std::unique_ptr<Task> task) {
  uint64_t state = state_.load(std::memory_order_relaxed);
  do {
    if ((state & kClosedBit) != 0) return Posted::kClosed;
    if (state >= capacity_) return Posted::kFull;
  } while (!state_.compare_exchange_weak(state, state + 1));
  tasks_->Push(std::move(task));
  return Posted::kAccepted;
}

void Mailbox::PostReserved(std::unique_ptr<Task> task) {
  ++state_;
  tasks_->Push(std::move(task));
}

std::unique_ptr<Task> Mailbox::Take() {
  std::unique_ptr<Task> task = tasks_->Pop();
  if (task != nullptr) --state_;
  return task;
}

void Mailbox::Close() { state_ |= kClosedBit; }

}  // namespace realmkeep
