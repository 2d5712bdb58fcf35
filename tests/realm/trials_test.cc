#include "base/log.h"
#include "realm/trial/sim/cluster_simulation.h"
#include "realm/trial/sim/link_simulation.h"
#include "realm/trial/sim/simulation.h"
#include "tests/realm/small_realm.h"

namespace realmkeep::trial {
namespace {

// Its faults fill the log.
class SimulatorTest : public testing::Test {
  void SetUp() override {
    RedirectLog([](Severity, std::string_view) {});
  }
  void TearDown() override {
    FlushLog();
    RedirectLog(nullptr);
  }
};

TEST_F(SimulatorTest, FixedSeedsLoseAndDoubleNothingUnderEveryFault) {
  SimulationCounts counts;
  for (uint64_t seed = 1; seed <= 60; ++seed) ASSERT_THAT(Simulate(seed, counts), IsOk());
  for (const uint64_t count :
       {counts.crashes, counts.transfers, counts.letters, counts.parcels, counts.returned_parcels,
        counts.chain_steps, counts.stops, counts.deletes, counts.unparks, counts.logins,
        counts.edits, counts.reloads, counts.rebuilds, counts.retirements, counts.compactions,
        counts.failed_writes, counts.full_mailboxes, counts.commands}) {
    EXPECT_GT(count, 0);
  }
}

TEST_F(SimulatorTest, AParcelThatSetsOutDuringTheLastComparisonIsNoFault) {
  SimulationCounts counts;
  EXPECT_THAT(Simulate(9167, counts), IsOk());
}

TEST_F(SimulatorTest, SeedReplaysItsRun) {
  SimulationCounts first, again, other;
  ASSERT_THAT(Simulate(77, first), IsOk());
  ASSERT_THAT(Simulate(77, again), IsOk());
  ASSERT_THAT(Simulate(78, other), IsOk());
  EXPECT_EQ(first, again);
  EXPECT_NE(first.state_hash, other.state_hash);
}

TEST_F(SimulatorTest, ClusterLosesAndDoublesNothingUnderEveryFault) {
  ClusterCounts counts;
  for (uint64_t seed = 1; seed <= 24; ++seed) ASSERT_THAT(SimulateCluster(seed, counts), IsOk());
  for (const char* name :
       {"kills", "freezes", "partitions", "lost_frames", "commits_of_unknown_outcome",
        "batches_fenced", "migrations", "drains", "transfers", "letters_settled",
        "parcels_delivered", "commands", "stops", "reloads", "compactions", "gentle_seeds"}) {
    EXPECT_GT(counts[name], 0) << name;
  }
}

TEST_F(SimulatorTest, ClusterSeedReplaysItsRun) {
  ClusterCounts first, again, other;
  ASSERT_THAT(SimulateCluster(77, first), IsOk());
  ASSERT_THAT(SimulateCluster(77, again), IsOk());
  ASSERT_THAT(SimulateCluster(78, other), IsOk());
  EXPECT_EQ(first, again);
  EXPECT_NE(first.at("state_hash"), other.at("state_hash"));
}

TEST_F(SimulatorTest, LinkedRealmsLoseAndDoubleNothingUnderEveryFault) {
  LinkCounts counts;
  for (uint64_t seed = 1; seed <= 60; ++seed) ASSERT_THAT(SimulateLinks(seed, counts), IsOk());
  for (const char* name : {"seeds_of_two_realms", "seeds_of_three_realms", "crashes", "lost_frames",
                           "restores", "replays", "crossings", "refusals_in_ledgers",
                           "ledgers_pruned", "closings", "players_sent_onward"}) {
    EXPECT_GT(counts[name], 0) << name;
  }
}

TEST_F(SimulatorTest, LinkSeedReplaysItsRun) {
  LinkCounts first, again, other;
  ASSERT_THAT(SimulateLinks(77, first), IsOk());
  ASSERT_THAT(SimulateLinks(77, again), IsOk());
  ASSERT_THAT(SimulateLinks(78, other), IsOk());
  EXPECT_EQ(first, again);
  EXPECT_NE(first.at("state_hash"), other.at("state_hash"));
}

}  // namespace
}  // namespace realmkeep::trial
