#pragma once

// A stream between two nodes holds frames, each after its length in four bytes, low byte first. It
// is cut into pieces wherever that falls, and each piece is a gRPC message. So small frames share a
// message, and a large one never holds up a thread for long.

#include <absl/functional/function_ref.h>

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>

namespace realmkeep::cluster {

inline constexpr size_t kMaxFrameBytes = size_t{1} << 30;
inline constexpr size_t kMaxPieceBytes = size_t{256} << 10;

// Frames that have yet to be written. For one thread at a time.
class FrameQueue {
 public:
  void Push(std::string frame);
  // The queue must not be empty.
  std::string TakePiece();

  bool empty() const { return frames_.empty(); }
  size_t bytes_behind_first() const { return empty() ? 0 : bytes_ - CostOf(frames_.front()); }

 private:
  static size_t CostOf(const std::string& frame) { return sizeof(std::string) + frame.size(); }

  std::deque<std::string> frames_;
  size_t bytes_ = 0;
  // Of the first frame.
  bool is_length_taken_ = false;
  size_t bytes_taken_ = 0;
};

// Puts frames together again. For one thread at a time.
class FrameReader {
 public:
  // False if a frame claims to be too long, after which the stream cannot be read.
  bool Read(std::string_view bytes, absl::FunctionRef<void(std::string frame)> on_frame);

 private:
  size_t length_ = 0;
  size_t length_bytes_read_ = 0;
  std::string frame_;
};

}  // namespace realmkeep::cluster
