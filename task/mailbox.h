#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "task/task.h"

namespace realmkeep {

// A bounded lock-free queue of Tasks. Any thread may post; one at a time takes. Nobody ever waits.
class Mailbox {
 public:
  enum class Posted : uint8_t { kAccepted, kFull, kClosed };

  explicit Mailbox(size_t capacity);
  ~Mailbox();

  // A Task that is not accepted is destroyed without running.
  Posted Post(std::unique_ptr<Task> task);

  // Accepts even when full or closed: for senders that bound their own share of the room.
  void PostReserved(std::unique_ptr<Task> task);

  // Null if nothing is there yet.
  std::unique_ptr<Task> Take();

  // From now on Post accepts nothing. What it has accepted can still be taken.
  void Close();

  // Counts a Task from just before Take can see it.
  size_t size() const;

 private:
  struct Shared;

  const size_t capacity_;
  const std::unique_ptr<Shared> shared_;
  // Out of the queue but not yet taken. Only the taker touches it.
  alignas(64) std::unique_ptr<Task> next_;
};

}  // namespace realmkeep
