#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>

#include "base/time.h"

namespace realmkeep {

// Counts durations in buckets that are a sixteenth of their value wide. Any thread may use it.
class Histogram {
 public:
  void Add(Duration value, int64_t times = 1) {
    buckets_[BucketOf(std::max<int64_t>(value.count(), 0))].fetch_add(times,
                                                                      std::memory_order_relaxed);
    sum_.fetch_add(times * std::max<int64_t>(value.count(), 0), std::memory_order_relaxed);
  }

  void Clear() {
    sum_ = 0;
    for (auto& bucket : buckets_) bucket.store(0, std::memory_order_relaxed);
  }

  Duration sum() const { return Duration(sum_.load(std::memory_order_relaxed)); }
  uint64_t count() const { return CountUpTo(Duration::max()); }

  // It counts all in the bucket of `most`.
  uint64_t CountUpTo(Duration most) const {
    uint64_t total = 0;
    for (size_t bucket = 0; bucket <= BucketOf(most.count()); ++bucket) {
      total += buckets_[bucket].load(std::memory_order_relaxed);
    }
    return total;
  }

  // The upper edge of the bucket below which this share of the values lie; zero if there are none.
  Duration Quantile(double share) const {
    const double wanted = share * static_cast<double>(count());
    uint64_t seen = 0;
    for (size_t bucket = 0; bucket < kBuckets; ++bucket) {
      seen += buckets_[bucket].load(std::memory_order_relaxed);
      if (static_cast<double>(seen) >= wanted) return Duration(LowestOf(bucket + 1) - 1);
    }
    return Duration(LowestOf(kBuckets));
  }

 private:
  static constexpr int kFineBits = 4;
  static constexpr size_t kFine = size_t{1} << kFineBits;
  static constexpr size_t kBuckets = 32 * kFine;

  static size_t BucketOf(uint64_t value) {
    const int shift = std::max(static_cast<int>(std::bit_width(value)) - kFineBits - 1, 0);
    return std::min(shift * kFine + (value >> shift), kBuckets - 1);
  }

  static uint64_t LowestOf(size_t bucket) {
    const size_t shift = std::max<size_t>(bucket / kFine, 1) - 1;
    return (bucket - shift * kFine) << shift;
  }

  std::array<std::atomic<uint64_t>, kBuckets> buckets_{};
  std::atomic<int64_t> sum_ = 0;
};

}  // namespace realmkeep
