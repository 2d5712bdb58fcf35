#include "realm/cluster/grpc/framing.h"

#include <algorithm>
#include <utility>

namespace realmkeep::cluster {
namespace {

constexpr size_t kLengthBytes = 4;

}  // namespace

void FrameQueue::Push(std::string frame) {
  bytes_ += CostOf(frame);
  frames_.push_back(std::move(frame));
}

std::string FrameQueue::TakePiece() {
  std::string piece;
  piece.reserve(std::min(bytes_, kMaxPieceBytes));
  while (!empty() && piece.size() + kLengthBytes <= kMaxPieceBytes) {
    const std::string& frame = frames_.front();
    if (!std::exchange(is_length_taken_, true)) {
      for (size_t i = 0; i < kLengthBytes; ++i) piece += static_cast<char>(frame.size() >> 8 * i);
    }
    const size_t count = std::min(frame.size() - bytes_taken_, kMaxPieceBytes - piece.size());
    piece.append(frame, bytes_taken_, count);
    bytes_taken_ += count;
    if (bytes_taken_ < frame.size()) break;
    bytes_ -= CostOf(frame);
    frames_.pop_front();
    is_length_taken_ = false;
    bytes_taken_ = 0;
  }
  return piece;
}

bool FrameReader::Read(std::string_view bytes, absl::FunctionRef<void(std::string)> on_frame) {
  while (true) {
    for (; length_bytes_read_ < kLengthBytes; ++length_bytes_read_) {
      if (bytes.empty()) return true;
      length_ |= size_t{static_cast<unsigned char>(bytes.front())} << 8 * length_bytes_read_;
      bytes.remove_prefix(1);
    }
    if (length_ > kMaxFrameBytes) return false;
    if (frame_.empty()) frame_.reserve(length_);
    const std::string_view part = bytes.substr(0, length_ - frame_.size());
    frame_ += part;
    bytes.remove_prefix(part.size());
    if (frame_.size() < length_) return true;
    length_ = length_bytes_read_ = 0;
    on_frame(std::exchange(frame_, {}));
  }
}

}  // namespace realmkeep::cluster
