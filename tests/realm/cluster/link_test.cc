#include "realm/cluster/link.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <iterator>

#include "base/limits.h"
#include "base/random.h"

namespace realmkeep::cluster {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> Carry(Link& from, Link& to, Time now = {}) {
  proto::Frame frame = from.NextFrame(/*in_any_case=*/true).value_or(proto::Frame());
  return to.Take(frame, now);
}

TEST(Link, SendsNothingAgainWhileItIsOnlyUnanswered) {
  Link a, b;
  a.Queue("one");
  EXPECT_THAT(Carry(a, b), ElementsAre("one"));
  EXPECT_FALSE(a.NextFrame(/*in_any_case=*/false).has_value());
  EXPECT_THAT(a.NextFrame(/*in_any_case=*/true).value_or(proto::Frame()).messages(), IsEmpty());
}

TEST(Link, HeartbeatShowsThatTheLastFrameWasLost) {
  Link a, b;
  a.Queue("one");
  ASSERT_TRUE(a.NextFrame(/*in_any_case=*/false).has_value());
  EXPECT_THAT(Carry(a, b), IsEmpty());
  Carry(b, a);
  EXPECT_THAT(Carry(a, b), ElementsAre("one"));
}

TEST(Link, DeliversOnceAndInOrderThoughFramesAreLostDoubledAndLate) {
  for (uint64_t seed = 1; seed <= 20; ++seed) {
    Random random(seed);
    Link ends[2];
    std::vector<proto::Frame> towards[2];
    std::vector<std::string> sent[2], heard[2];
    Time now;
    for (int step = 0; step < 3000; ++step, now += Milliseconds(limits::kRenewalMs) / 4) {
      const size_t end = random.Below(2), other = 1 - end;
      if (step < 500) ends[end].Queue(sent[end].emplace_back(std::to_string(step)));
      if (auto frame = ends[end].NextFrame(/*in_any_case=*/random.Below(2) == 0))
        towards[other].insert(towards[other].end(), random.Below(3), *frame);

      std::vector<proto::Frame>& frames = towards[end];
      while (!frames.empty() && random.Below(4) != 0) {
        std::swap(frames[random.Below(frames.size())], frames.back());
        std::ranges::move(ends[end].Take(frames.back(), now), std::back_inserter(heard[end]));
        frames.pop_back();
      }
    }
    EXPECT_EQ(heard[1], sent[0]) << "seed " << seed;
    EXPECT_EQ(heard[0], sent[1]) << "seed " << seed;
  }
}

}  // namespace
}  // namespace realmkeep::cluster
