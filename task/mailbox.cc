#include "task/mailbox.h"

#include <atomic>

#include "task/owning_queue.h"

namespace realmkeep {

constexpr uint64_t kClosedBit = uint64_t{1} << 63;

// The queue ends with its list of free nodes. Every post and every take writes both that and the
// state, so they share a cache line.
struct alignas(64) Mailbox::Shared {
  OwningQueue<Task> tasks;
  // The size, and kClosedBit.
  std::atomic<uint64_t> state = 0;
};

Mailbox::Mailbox(size_t capacity) : capacity_(capacity), shared_(std::make_unique<Shared>()) {}

Mailbox::~Mailbox() = default;

Mailbox::Posted Mailbox::Post(std::unique_ptr<Task> task) {
  uint64_t state = shared_->state.load(std::memory_order_relaxed);
  do {
    if ((state & kClosedBit) != 0) return Posted::kClosed;
    if (state >= capacity_) return Posted::kFull;
  } while (!shared_->state.compare_exchange_weak(state, state + 1));
  shared_->tasks.Push(std::move(task));
  return Posted::kAccepted;
}

void Mailbox::PostReserved(std::unique_ptr<Task> task) {
  ++shared_->state;
  shared_->tasks.Push(std::move(task));
}

std::unique_ptr<Task> Mailbox::Take() {
  std::unique_ptr<Task> task = next_ != nullptr ? std::move(next_) : shared_->tasks.Pop();
  if (task == nullptr) return nullptr;
  // Another core wrote the next one, so it is fetched while this one runs.
  if (--shared_->state != 0) next_ = shared_->tasks.Pop();
  if (next_ != nullptr) {
    __builtin_prefetch(next_.get());
    __builtin_prefetch(reinterpret_cast<const char*>(next_.get()) + 64);
  }
  return task;
}

size_t Mailbox::size() const { return shared_->state.load() & ~kClosedBit; }

void Mailbox::Close() { shared_->state |= kClosedBit; }

}  // namespace realmkeep
