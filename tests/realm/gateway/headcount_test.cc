#include "realm/gateway/headcount.h"

#include <gtest/gtest.h>

#include "base/limits.h"

namespace realmkeep::gateway {
namespace {

using enum Headcount::Room;

// Has as many turned away as will be told so, and leaves their sockets open.
void Crowd(Headcount& count, const std::string& host) {
  for (int64_t i = 0; i < limits::kSpareConnections; ++i) {
    ASSERT_EQ(count.OnCall(host), kToBeTurnedAway);
    count.OnOver(host);
  }
  ASSERT_EQ(count.OnCall(host), kNone);
}

TEST(Headcount, AFullAddressKeepsNoOtherOut) {
  Headcount count(100, 1);
  EXPECT_EQ(count.OnCall("a"), kToStay);
  Crowd(count, "a");
  EXPECT_EQ(count.OnCall("b"), kToStay);
  EXPECT_EQ(count.sockets(), 2 + limits::kSpareConnections);
}

TEST(Headcount, APlaceInAFullRealmGoesToTheNextCallerThoughOthersCrowdTheDoor) {
  Headcount count(2, 100);
  EXPECT_EQ(count.OnCall("a"), kToStay);
  EXPECT_EQ(count.OnCall("b"), kToStay);
  Crowd(count, "c");
  count.OnOver("a");
  count.OnClosed("a");
  EXPECT_EQ(count.OnCall("c"), kToStay);
}

TEST(Headcount, SocketsThatAreSlowToCloseAreBoundedToo) {
  Headcount count(100, 1);
  for (int64_t i = 0; i < 1 + limits::kSpareConnections; ++i) {
    ASSERT_EQ(count.OnCall("a"), kToStay);
    count.OnOver("a");
  }
  EXPECT_EQ(count.OnCall("a"), kNone);
  count.OnClosed("a");
  EXPECT_EQ(count.OnCall("a"), kToStay);
}

}  // namespace
}  // namespace realmkeep::gateway
