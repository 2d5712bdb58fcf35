#include "realm/cluster/grpc/framing.h"

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace realmkeep::cluster {
namespace {

TEST(Framing, FramesComeBackWholeWhereverTheStreamIsCut) {
  std::vector<std::string> frames;
  for (size_t less = 0; less < 12; ++less) {
    frames.emplace_back(kMaxPieceBytes - less, static_cast<char>('a' + less));
    frames.emplace_back();
  }
  frames.emplace_back(2 * kMaxPieceBytes + 200, '\xff');
  FrameQueue queue;
  for (const std::string& frame : frames) queue.Push(frame);
  std::string stream;
  while (!queue.empty()) {
    const std::string piece = queue.TakePiece();
    EXPECT_LE(piece.size(), kMaxPieceBytes);
    stream += piece;
  }

  for (const size_t step : {size_t{7}, kMaxPieceBytes, stream.size()}) {
    FrameReader reader;
    std::vector<std::string> read;
    for (size_t at = 0; at < stream.size(); at += step) {
      ASSERT_TRUE(reader.Read(std::string_view(stream).substr(at, step),
                              [&](std::string frame) { read.push_back(std::move(frame)); }));
    }
    EXPECT_TRUE(read == frames) << "in steps of " << step;
  }
}

TEST(Framing, AFrameThatClaimsToBeTooLongEndsTheStream) {
  EXPECT_FALSE(FrameReader().Read("\x01\x01\x01\x40", [](const std::string&) { ADD_FAILURE(); }));
}

}  // namespace
}  // namespace realmkeep::cluster
