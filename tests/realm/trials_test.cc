#include "base/log.h"
#include "realm/trial/couriers.h"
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
  for (uint64_t seed = 1; seed <= 20; ++seed) ASSERT_THAT(Simulate(seed, counts), IsOk());
  for (const uint64_t count :
       {counts.crashes, counts.transfers, counts.letters, counts.chain_steps, counts.stops,
        counts.deletes, counts.unparks, counts.reloads, counts.rebuilds, counts.retirements,
        counts.compactions, counts.failed_writes, counts.full_mailboxes}) {
    EXPECT_GT(count, 0);
  }
}

TEST_F(SimulatorTest, SeedReplaysItsRun) {
  SimulationCounts first, again, other;
  ASSERT_THAT(Simulate(77, first), IsOk());
  ASSERT_THAT(Simulate(77, again), IsOk());
  ASSERT_THAT(Simulate(78, other), IsOk());
  EXPECT_EQ(first, again);
  EXPECT_NE(first, other);
}

TEST(SoakTest, AuditNamesTheIdThatIsWrong) {
  const ObjectId a{1, 1}, b{1, 2};
  EXPECT_THAT(CompareIds({a, b}, {a, b}), IsOk());
  EXPECT_THAT(CompareIds({a, b}, {a}), Says(b.ToString() + " is lost"));
  EXPECT_THAT(CompareIds({a, b}, {a, a, b}), Says(a.ToString() + " is doubled"));
  EXPECT_THAT(CompareIds({b}, {a, b}), Says(a.ToString() + " came from nowhere"));
}

TEST(SoakTest, RealThreadsLoseAndDoubleNothingUnderBothModes) {
  for (const int workers : {0, 2}) {
    CourierResult result;
    EXPECT_THAT(
        RunCouriers(
            {.dungeons = 8, .travellers = 40, .workers = workers, .duration = Milliseconds(1500)},
            result),
        IsOk());
    EXPECT_GT(result.transfers, 0);
  }
}

}  // namespace
}  // namespace realmkeep::trial
