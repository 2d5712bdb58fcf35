#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "base/ids.h"
#include "task/executor.h"
#include "task/mailbox.h"

namespace realmkeep {

// All that other threads may touch of a running dungeon: its mailbox, and its count of envelopes
// in flight towards it. A dungeon gets a new port each time that it starts. Nobody ever waits.
class Port {
 public:
  Port(DungeonId id, std::shared_ptr<Strand> strand);

  DungeonId id() const { return id_; }
  Strand& strand() const { return *strand_; }

  // These post to the mailbox and wake the dungeon.
  Mailbox::Posted Post(std::unique_ptr<Task> task);
  void PostReserved(std::unique_ptr<Task> task);

  // In one atomic step, checks that the port is open and counts one more envelope in flight.
  bool Admit();

  // Counts one more whether or not the port is open: for an answer that the dungeon waits for.
  void AdmitAnswer() { ++in_flight_; }

  // The sender's commit that clears these envelopes has its place.
  void Release(uint64_t envelopes);

  // From now on no envelope is admitted and no ordinary Task accepted.
  void Close();
  bool open() const { return (in_flight_.load() & kClosedBit) == 0; }

  // Closed, with nothing in flight and nothing in the mailbox. The dungeon is woken for this.
  bool drained() const { return in_flight_.load() == kClosedBit && mailbox_.size() == 0; }

  // The dungeon holds too much to be sent more travellers. It is advice: some may be on their way.
  bool full() const { return full_.load(std::memory_order_relaxed); }
  void set_full(bool full) { full_.store(full, std::memory_order_relaxed); }

  size_t mailbox_size() const { return mailbox_.size(); }

  // For the dungeon's own thread.
  std::unique_ptr<Task> Take() { return mailbox_.Take(); }

 private:
  static constexpr uint64_t kClosedBit = uint64_t{1} << 63;

  const DungeonId id_;
  const std::shared_ptr<Strand> strand_;
  Mailbox mailbox_;
  std::atomic<uint64_t> in_flight_ = 0;
  std::atomic<bool> full_ = false;
};

// What became of a Task for a dungeon, in words.
absl::Status StatusOf(Mailbox::Posted posted);

}  // namespace realmkeep
