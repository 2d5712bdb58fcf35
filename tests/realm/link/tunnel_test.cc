#include "realm/link/tunnel.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/limits.h"
#include "base/status.h"
#include "realm/link/identity.h"

namespace realmkeep::links {
namespace {

class TunnelTest : public testing::Test {
 protected:
  // Returns all that the caller has sent.
  std::string Exchange() {
    std::string sent;
    for (int round = 0; round < 3; ++round) {
      const std::string bytes = caller_.TakeOutput(SIZE_MAX);
      sent += bytes;
      EXPECT_TRUE(called_.Feed(bytes).ok() && caller_.Feed(called_.TakeOutput(SIZE_MAX)).ok());
    }
    return sent;
  }

  const std::string ann_ = RandomSecret(kKeyBytes), bo_ = RandomSecret(kKeyBytes);
  Tunnel caller_{Tunnel::CredentialsOf(ann_), /*is_caller=*/true};
  Tunnel called_{Tunnel::CredentialsOf(bo_), /*is_caller=*/false};
};

TEST_F(TunnelTest, EachEndLearnsTheOthersKeyAndFramesCrossUnseen) {
  Exchange();
  EXPECT_EQ(caller_.peer_key(), PublicKeyOf(bo_));
  EXPECT_EQ(called_.peer_key(), PublicKeyOf(ann_));
  const std::string largest(limits::kMaxLinkFrameBytes, 'x');
  for (const std::string& frame : {std::string("a sword"), std::string(), largest}) {
    caller_.Send(frame);
    EXPECT_THAT(Exchange(), testing::Not(testing::HasSubstr("sword")));
    EXPECT_EQ(called_.TakeFrame().value(), frame);
  }
  EXPECT_EQ(called_.TakeFrame().value(), std::nullopt);
}

TEST_F(TunnelTest, ChangedByteIsNoticed) {
  Exchange();
  caller_.Send("a sword");
  std::string bytes = caller_.TakeOutput(SIZE_MAX);
  bytes[bytes.size() / 2] ^= 1;
  EXPECT_FALSE(called_.Feed(bytes).ok());
  EXPECT_EQ(called_.TakeFrame().value(), std::nullopt);
}

TEST_F(TunnelTest, RecordedHandshakeProvesNothingAgain) {
  const std::string recording = Exchange();
  Tunnel again(Tunnel::CredentialsOf(bo_), /*is_caller=*/false);
  EXPECT_FALSE(again.Feed(recording).ok());
  EXPECT_EQ(again.peer_key(), "");
}

TEST_F(TunnelTest, FramePastTheLimitIsRefusedByItsFirstBytes) {
  Exchange();
  caller_.Send(std::string(limits::kMaxLinkFrameBytes + 1, 'x'));
  ASSERT_TRUE(called_.Feed(caller_.TakeOutput(20'000)).ok());
  EXPECT_THAT(std::string(MessageOf(called_.TakeFrame().status())),
              testing::HasSubstr("past the limit"));
}

}  // namespace
}  // namespace realmkeep::links
