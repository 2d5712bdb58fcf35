#include "realm/trial/couriers.h"
#include "tests/realm/small_realm.h"

namespace realmkeep::trial {
namespace {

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
