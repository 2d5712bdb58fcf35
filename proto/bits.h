#pragma once

// Numbers in as few bits as they need, for brief packets. Bits fill each byte from the top, and a
// number is in the Exp-Golomb code of some order; see docs/brief-packets.md.

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "proto/wire.h"

namespace realmkeep::wire {

// No number takes more than so many bits, the zeros before it apart.
inline constexpr int kMostBitsAtOnce = 52;

class BitWriter {
 public:
  bool empty() const { return bytes_.empty() && count_ == 0; }

  void Bits(uint64_t bits, int count) {
    if (count_ + count > 64) Spill();
    pending_ = pending_ << count | bits;
    count_ += count;
  }
  void Flag(bool flag) { Bits(flag ? 1 : 0, 1); }
  void Number(uint64_t number, int order) {
    const uint64_t code = number + (uint64_t{1} << order);
    const int width = std::bit_width(code);
    Bits(0, width - order - 1);
    Bits(code, width);
  }
  void Signed(int64_t number, int order) { Number(ZigZag(number), order); }
  void Bytes(std::string_view bytes) {
    for (const char byte : bytes) Bits(static_cast<uint8_t>(byte), 8);
  }
  void Append(BitWriter& other) {
    other.Spill();
    Bytes(other.bytes_);
    Bits(other.pending_ & ((1 << other.count_) - 1), other.count_);
  }

  // Zeros fill the last byte.
  std::string Finish() && {
    Bits(0, -count_ & 7);
    Spill();
    return std::move(bytes_);
  }

 private:
  // Leaves fewer than 8 bits pending.
  void Spill() {
    for (; count_ >= 8; count_ -= 8) bytes_ += static_cast<char>(pending_ >> (count_ - 8));
  }

  std::string bytes_;
  uint64_t pending_ = 0;
  int count_ = 0;
};

// Past the end, or at a number that is too large, it fails, and gives zeros from then on.
class BitReader {
 public:
  explicit BitReader(std::string_view bytes) : rest_(bytes) {}

  bool failed() const { return failed_; }
  void Fail() { failed_ = true; }

  uint64_t Bits(int count) {
    for (; count_ < count && !rest_.empty(); count_ += 8, rest_.remove_prefix(1))
      pending_ = pending_ << 8 | static_cast<uint8_t>(rest_.front());
    failed_ |= count_ < count;
    if (failed_) return 0;
    count_ -= count;
    return pending_ >> count_ & ((uint64_t{1} << count) - 1);
  }
  bool Flag() { return Bits(1) != 0; }
  uint64_t Number(int order) {
    int width = order;
    while (!failed_ && !Flag()) failed_ |= ++width >= kMostBitsAtOnce;
    if (failed_) return 0;
    return (uint64_t{1} << width | Bits(width)) - (uint64_t{1} << order);
  }
  int64_t Signed(int order) { return UnZigZag(Number(order)); }

  // The bytes after the one that was last read from.
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  uint64_t pending_ = 0;
  int count_ = 0;
  bool failed_ = false;
};

}  // namespace realmkeep::wire
