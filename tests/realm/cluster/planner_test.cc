#include "realm/control/planner.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/random.h"

namespace realmkeep {
namespace {

using Dungeons = std::map<DungeonId, Planner::Dungeon>;
using Move = Planner::Move;
using testing::ElementsAre;

constexpr DungeonId kTown{1}, kMine{2}, kMarsh{3};

TEST(Planner, PlacesTheHeaviestFirstWhereThereIsMostRoom) {
  Planner planner(
      {{1, 1}, {2, 1}},
      {{kTown, {.busy_cores = 0.2}}, {kMine, {.busy_cores = 0.6}}, {kMarsh, {.busy_cores = 0.3}}});
  EXPECT_THAT(planner.Place({kTown, kMine, kMarsh}),
              ElementsAre(Move{kMine, 1}, Move{kMarsh, 2}, Move{kTown, 2}));
}

TEST(Planner, GivesANewNodeItsShareByCores) {
  Dungeons dungeons;
  for (uint32_t id = 1; id <= 40; ++id) dungeons[DungeonId{id}] = {.node = 1};
  EXPECT_EQ(Planner({{1, 2}, {2, 6}}, dungeons).Fill(2, 100).size(), 30);
  EXPECT_EQ(Planner({{1, 2}, {2, 6}}, dungeons).Fill(2, 5).size(), 5);
}

TEST(Planner, GivesANewNodeNothingThatIsPinned) {
  Planner planner({{1, 1}, {2, 1}}, {{kTown, {.node = 1, .objects = 100, .is_pinned = true}},
                                     {kMine, {.node = 1, .is_settled = false}}});
  EXPECT_THAT(planner.Fill(2, 100), ElementsAre(Move{kMine, 2}));
}

TEST(Planner, KeepsTheEndsOfABusyPortalTogetherOnlyWhereThatPays) {
  const auto node_of_mine = [](double busy_cores, double travellers) {
    Planner planner({{1, 1}, {2, 1}},
                    {{kTown, {.node = 1, .busy_cores = busy_cores}},
                     {kMine, {.usual_exit = kTown, .departures_per_second = travellers}}});
    return planner.Place({kMine}).at(0).to;
  };
  EXPECT_EQ(node_of_mine(0.1, 0), 2);
  EXPECT_EQ(node_of_mine(0.1, 300), 1);
  EXPECT_EQ(node_of_mine(0.9, 300), 2);
}

TEST(Planner, MovesNothingForASmallGainOrThatHasJustMoved) {
  const auto rebalance = [](double busy_cores, bool is_settled) {
    const Planner::Dungeon each{.node = 1, .busy_cores = busy_cores, .is_settled = is_settled};
    return Planner({{1, 1}, {2, 1}}, {{kTown, each}, {kMine, each}}).Rebalance();
  };
  EXPECT_EQ(rebalance(0.4, true), (Move{kTown, 2}));
  EXPECT_EQ(rebalance(0.4, false), std::nullopt);
  EXPECT_EQ(rebalance(0.05, true), std::nullopt);
}

TEST(Planner, SteadyLoadsComeToRest) {
  constexpr uint32_t kCount = 24;
  for (uint64_t seed = 1; seed <= 50; ++seed) {
    Random random(seed);
    Dungeons dungeons;
    for (uint32_t id = 1; id <= kCount; ++id) {
      dungeons[DungeonId{id}] = {
          .node = 1,
          .busy_cores = static_cast<double>(random.Below(50)) / 100,
          .usual_exit = static_cast<DungeonId>(1 + random.Below(kCount)),
          .departures_per_second = static_cast<double>(random.Below(3) * 100)};
    }
    Planner planner({{1, 2}, {2, 2}, {3, 4}}, dungeons);
    uint32_t moves = 0;
    while (moves <= 2 * kCount && planner.Rebalance()) ++moves;
    EXPECT_THAT(moves, testing::AllOf(testing::Gt(0), testing::Le(2 * kCount))) << "seed " << seed;
  }
}

}  // namespace
}  // namespace realmkeep
