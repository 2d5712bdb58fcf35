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
//
// In a cluster every node has a port for every running dungeon, which counts that node's envelopes.
// It stays as the dungeon comes and goes, and while that is away, its Inputs are sent after it.
class Port {
 public:
  Port(DungeonId id, std::shared_ptr<Strand> strand);

  DungeonId id() const { return id_; }
  Strand& strand() const { return *strand_; }

  // These post to the mailbox and wake the dungeon.
  Mailbox::Posted Post(std::unique_ptr<Task> task);
  void PostReserved(std::unique_ptr<Task> task);

  // The caller must wake it, as it may once for many Tasks.
  Mailbox::Posted PostQuietly(std::unique_ptr<Task> task) { return mailbox_.Post(std::move(task)); }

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
  bool drained() const { return is_paid_off() && mailbox_.size() == 0; }

  // The dungeon holds too much to be sent more travellers. It is advice: some may be on their way.
  bool full() const { return full_.load(std::memory_order_relaxed); }
  void set_full(bool full) { full_.store(full, std::memory_order_relaxed); }

  // Whether the dungeon runs on this node, and is not about to leave.
  bool is_here() const { return (pins_.load() & kAwayBit) == 0; }
  void set_here(bool is_here) { is_here ? pins_ &= ~kAwayBit : pins_ |= kAwayBit; }

  // The dungeon does not leave while the result lives. Null unless it is here.
  static std::shared_ptr<void> Pin(std::shared_ptr<Port> port);
  bool is_pinned() const { return (pins_.load() & ~kAwayBit) != 0; }

  // It rises once this node knows that the dungeon has moved, which may have cost it envelopes.
  uint64_t epoch() const { return epoch_; }
  void set_epoch(uint64_t epoch) { epoch_ = epoch; }

  // Closed, and this node owes it nothing.
  bool is_paid_off() const { return in_flight_.load() == kClosedBit; }

  size_t mailbox_size() const { return mailbox_.size(); }

  // For the dungeon's own thread.
  std::unique_ptr<Task> Take() { return mailbox_.Take(); }

 private:
  static constexpr uint64_t kClosedBit = uint64_t{1} << 63;
  static constexpr uint64_t kAwayBit = uint64_t{1} << 63;

  const DungeonId id_;
  const std::shared_ptr<Strand> strand_;
  Mailbox mailbox_;
  std::atomic<uint64_t> in_flight_ = 0;
  std::atomic<bool> full_ = false;
  std::atomic<uint64_t> pins_ = 0;
  std::atomic<uint64_t> epoch_ = 0;
};

// What became of a Task for a dungeon, in words.
absl::Status StatusOf(Mailbox::Posted posted);

}  // namespace realmkeep
