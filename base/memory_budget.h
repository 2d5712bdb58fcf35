#pragma once

#include <atomic>
#include <cstddef>
#include <utility>

namespace realmkeep {

// Memory that several threads share. Each holds a Claim on it.
class MemoryBudget {
 public:
  class Claim {
   public:
    explicit Claim(MemoryBudget& budget) : budget_(budget) {}
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim() { Resize(0); }

    size_t bytes() const { return bytes_; }

    // Even past the budget.
    void Resize(size_t bytes) {
      budget_.held_bytes_.fetch_add(bytes - std::exchange(bytes_, bytes),
                                    std::memory_order_relaxed);
    }

    // Changes nothing unless it can shrink, or there is room to grow.
    bool TryResize(size_t bytes) {
      const size_t before = bytes_;
      Resize(bytes);
      if (bytes <= before || budget_.HasRoomFor(0)) return true;
      Resize(before);
      return false;
    }

   private:
    MemoryBudget& budget_;
    size_t bytes_ = 0;
  };

  explicit MemoryBudget(size_t most_bytes) : most_bytes_(most_bytes) {}

  size_t most_bytes() const { return most_bytes_; }
  size_t held_bytes() const { return held_bytes_.load(std::memory_order_relaxed); }
  bool HasRoomFor(size_t bytes) const { return held_bytes() + bytes <= most_bytes_; }

 private:
  const size_t most_bytes_;
  std::atomic<size_t> held_bytes_ = 0;
};

}  // namespace realmkeep
