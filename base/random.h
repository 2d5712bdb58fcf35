#pragma once

#include <cstdint>

namespace realmkeep {

// SplitMix64: one word of state, so that a commit saves it and a savepoint copies it for nothing.
// Not for secrets.
class Random {
 public:
  explicit constexpr Random(uint64_t state) : state_(state) {}

  constexpr uint64_t Next() {
    uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  // A number in [0, bound), for a positive bound.
  constexpr uint64_t Below(uint64_t bound) { return Next() % bound; }

  constexpr uint64_t state() const { return state_; }

 private:
  uint64_t state_;
};

}  // namespace realmkeep
