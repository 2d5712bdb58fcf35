#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace realmkeep {

// What the objects of all dungeons on one node take, and what they may. Each dungeon keeps its own
// MemoryShare of it up to date. Any thread may use it.
class MemoryBudget {
 public:
  explicit MemoryBudget(size_t most_bytes) : most_bytes_(most_bytes) {}

  size_t most_bytes() const { return most_bytes_; }
  size_t held_bytes() const { return held_bytes_.load(std::memory_order_relaxed); }
  bool HasRoomFor(size_t bytes) const { return held_bytes() + bytes <= most_bytes_; }

  void Replace(size_t old_share, size_t share) {
    held_bytes_.fetch_add(share - old_share, std::memory_order_relaxed);
  }

 private:
  const size_t most_bytes_;
  std::atomic<size_t> held_bytes_ = 0;
};

}  // namespace realmkeep
