#include "dungeon/rules/stalled_timers.h"

#include <chrono>
#include <stdexcept>

#include "tests/dungeon/sandbox.h"

namespace realmkeep {
namespace {

using std::chrono::seconds;
using testing::ElementsAre;

class StalledTimers : public SandboxTest {
 protected:
  StalledTimers() {
    On<TimerFired>("Mill", kOwnObject, [this](const PropertyRef& self, const TimerFired& timer) {
      heard.emplace_back(timer.name);
      if (timer.name == "rearms") self.After(seconds(1), timer.name);
      if (timer.name == "moves") return void(self.object().Move(At(1)));
      if (is_broken_) throw std::runtime_error("broken");
    });
    On<Moved>("Mill", 0, [](const PropertyRef&, const Moved&) { throw std::runtime_error("too"); });
  }

  void Start(std::string_view name, Duration period = {}) {
    Do([&] { Make({"Mill"}).Get("Mill").StartTimer(name, {seconds(1), period}); });
  }

  bool is_broken_ = true;
};

TEST_F(StalledTimers, OneWhoseHandlerThrowsWaitsAcrossARestartUntilItIsResumed) {
  Start("once");
  RunFor(seconds(5));
  Restart();
  RunFor(seconds(5));
  EXPECT_THAT(TakeHeard(), ElementsAre("once"));
  EXPECT_THAT(DescribeStalledTimers(core()), testing::StartsWith("Mill \"once\" of object "));

  is_broken_ = false;
  Do([&] { EXPECT_EQ(ResumeTimers(core()), 1); });
  RunFor(seconds(5));
  EXPECT_THAT(TakeHeard(), ElementsAre("once"));
  EXPECT_EQ(core().timers.stalled_count(), 0);
}

TEST_F(StalledTimers, NoneStallsThatFiresAgainOrOnlySetOffAFailure) {
  Start("repeats", seconds(1));
  Start("rearms");
  Start("moves");
  RunFor(seconds(2));
  EXPECT_THAT(heard, ElementsAre("repeats", "rearms", "moves", "repeats", "rearms"));
  EXPECT_EQ(core().timers.stalled_count(), 0);
}

TEST_F(StalledTimers, AreCountedUntilTheyEndOrStartAnew) {
  for (int i = 0; i < 7; ++i) Start("");
  RunFor(seconds(1));
  EXPECT_THAT(DescribeStalledTimers(core()), testing::EndsWith(" and 2 more"));
  Do([&] {
    const std::vector<GameObject> mills = core().Objects();
    mills[0].Remove();
    mills[1].Get("Mill").Remove();
    mills[2].Get("Mill").StopTimer();
    mills[3].Get("Mill").After(seconds(1));
    const Savepoint undone(core());
    mills[4].Remove();
  });
  EXPECT_EQ(core().timers.stalled_count(), 3);
}

}  // namespace
}  // namespace realmkeep
