#include "realm/cluster/warden.h"

#include <gtest/gtest.h>

namespace realmkeep::cluster {
namespace {

// Nodes 1, 2 and so on, each with those that it cannot reach.
Database::Leases Complaining(const std::vector<std::vector<uint32_t>>& complaints) {
  Database::Leases leases{.now = Duration(100)};
  for (const std::vector<uint32_t>& unreachable : complaints) {
    leases.all.push_back({.boot = static_cast<uint32_t>(leases.all.size() + 1),
                          .expires = Duration(200),
                          .unreachable = unreachable});
  }
  return leases;
}

TEST(Outcast, ThereIsNoneWhileAllCanTalk) { EXPECT_EQ(OutcastAmong(Complaining({{}, {}, {}})), 0); }

TEST(Outcast, IsTheOneThatMostCannotReach) {
  EXPECT_EQ(OutcastAmong(Complaining({{2, 3}, {1}, {1}})), 1);
}

TEST(Outcast, IsTheOneThatHearsNobodyAlthoughAllHearIt) {
  EXPECT_EQ(OutcastAmong(Complaining({{2, 3}, {}, {}})), 1);
  EXPECT_EQ(OutcastAmong(Complaining({{}, {1}})), 2);
}

TEST(Outcast, IsTheOneThatNobodyHearsAlthoughItHearsAll) {
  EXPECT_EQ(OutcastAmong(Complaining({{}, {1}, {1}})), 1);
}

TEST(Outcast, IsTheYoungerOfTwoThatBlameEachOther) {
  EXPECT_EQ(OutcastAmong(Complaining({{2}, {1}, {}})), 2);
}

TEST(Outcast, NodeWhoseLeaseHasRunOutHasNoSay) {
  Database::Leases leases = Complaining({{2, 3}, {}, {}});
  leases.all[0].expires = Duration(99);
  EXPECT_EQ(OutcastAmong(leases), 0);
}

}  // namespace
}  // namespace realmkeep::cluster
