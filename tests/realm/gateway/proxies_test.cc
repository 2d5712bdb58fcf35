#include "base/net/proxies.h"

#include <gtest/gtest.h>

#include <vector>

namespace realmkeep::net {
namespace {

std::string Behind(std::string_view peer, std::string_view forwarded_for) {
  const std::vector proxies{Subnet::Parse("127.0.0.1").value(),
                            Subnet::Parse("10.0.0.0/8").value()};
  return HostBehind(peer, forwarded_for, proxies);
}

TEST(Proxies, TheCallerIsTheRightmostAddressThatIsNoProxy) {
  EXPECT_EQ(Behind("127.0.0.1", "192.0.2.1"), "192.0.2.1");
  EXPECT_EQ(Behind("127.0.0.1", "192.0.2.9, 192.0.2.1,10.1.2.3"), "192.0.2.1");
  EXPECT_EQ(Behind("::ffff:127.0.0.1", "192.0.2.1:5000"), "192.0.2.1");
  EXPECT_EQ(Behind("127.0.0.1", "[2001:db8:0:1::7]:443"), "2001:db8:0:1::/64");
}

TEST(Proxies, NobodyElseIsBelieved) { EXPECT_EQ(Behind("192.0.2.1", "192.0.2.2"), "192.0.2.1"); }

TEST(Proxies, OneThatNamesNoAddressCountsAsTheCaller) {
  for (const char* header : {"", " , ", "unknown", "192.0.2.1, nonsense", "192.0.2.0/24", "["})
    EXPECT_EQ(Behind("127.0.0.1", header), "127.0.0.1") << header;
}

}  // namespace
}  // namespace realmkeep::net
