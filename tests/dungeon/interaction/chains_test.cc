// Chains in a dungeon.

#include "dungeon/command/command.h"
#include "dungeon/interaction/manager.h"
#include "dungeon/kit/effects.h"
#include "dungeon/kit/inventory.h"
#include "tests/dungeon/interaction/library.h"
#include "tests/dungeon/kit/kit_test.h"

namespace realmkeep::interaction {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class ChainsTest : public kit::KitTest {
 protected:
  ChainsTest() {
    prototypes["arrow"] = {{"Portable", ""}};
    prototypes["hero"]["Ear"] = "";
    prototypes["rat"] = {{"Health", "max: 100"}, {"Name", "text: 'rat'"}};
    prototypes["sword"]["Name"] = "text: 'sword'";
    prototypes["sword"].erase("Wear");
    On<Ended>("Ear", 0, [this](const PropertyRef& self, const Ended& end) {
      if (end.actor != self.object()) return;
      heard.push_back(fmt::format("{} {} {}", end.chain, end.interaction, end.how));
    });
  }

  void Begin(const std::string& interactions, const std::string& sword_offers = "") {
    logic.interactions = ReadLibrary(interactions);
    prototypes["sword"]["Interactions"] = sword_offers;
    Do([&] {
      ids_ = {Spawn("hero").id(), Spawn("rat", At(1)).id(),
              Give(core().Objects()[0], "sword").id()};
      EXPECT_OK(kit::Equip(hero(), sword()));
    });
  }

  GameObject hero() { return core().Find(ids_[0]); }
  GameObject rat() { return core().Find(ids_[1]); }
  GameObject sword() { return core().Find(ids_[2]); }

  void Run(std::string_view what, int64_t hold_ms = 0) {
    Do([&] { EXPECT_OK(Start(hero(), what, rat(), hold_ms).status()); });
  }

  absl::Status Obey(std::string_view line, uint32_t serial = 0, uint32_t held_ms = 0) {
    absl::Status status;
    Do([&] {
      status = command::Obey(
          hero(), {.words = command::ReadCommand(line), .serial = serial, .held_ms = held_ms});
    });
    return status;
  }

  uint32_t Wounds() {
    uint32_t wounds = 0;
    Do([&] { wounds = 100 - rat().Get<kit::Health>()->points(); });
    return wounds;
  }

 private:
  std::array<ObjectId, 3> ids_;
};

constexpr const char* kSwing = R"(swing.steps = [
  { do = "wait", ms = 100 }, { do = "damage", amount = 5 }, { do = "wait", ms = 400 }])";

TEST_F(ChainsTest, HeldActionDoesNotDriftOnACoarseClock) {
  for (const char* text :
       {"a = { repeats = true, steps = [{ do = 'wait', ms = 111 }] }",
        "a.steps = [{ do = 'repeat', times = 1000, steps = [{ do = 'wait', ms = 111 }] }]"}) {
    logic.interactions = ReadLibrary(text);
    core();
    Restart();
    GameObject actor;
    Do([&] { EXPECT_OK(Start(actor = Spawn("hero"), "a", {}, 110'999).status()); });
    const Time began = now;
    for (int64_t frame = 1; HasTimers(); ++frame) {
      now = began + Duration(frame * 1'000'000 / 30);
      while (core().timers.next_due() <= now) core().FireTimer(now);
    }
    EXPECT_GE(now - began, Milliseconds(111'000));
    EXPECT_LE(now - began, Milliseconds(111'034));
    EXPECT_THAT(TakeHeard().back(), testing::AnyOf("s1+999 a finished", "s1 a finished"));
  }
}

TEST_F(ChainsTest, NothingTicksWhenIdle) {
  Begin(kSwing);
  Run("swing");
  const uint64_t before = core().activations;
  RunFor(std::chrono::hours(1));
  EXPECT_EQ(core().activations - before, 2);
  EXPECT_FALSE(HasTimers());
}

TEST_F(ChainsTest, RunningChainKeepsItsDefinitionThroughAnEditAndARestart) {
  Begin(kSwing);
  Run("swing");
  RunFor(Milliseconds(60));
  logic.interactions = ReadLibrary("swing.steps = [{ do = 'damage', amount = 20 }]");
  Restart(std::chrono::hours(1));
  RunFor(Milliseconds(39));
  EXPECT_EQ(Wounds(), 0);
  RunFor(Milliseconds(1));
  EXPECT_EQ(Wounds(), 5);
  RunFor(Milliseconds(400));
  Run("swing");
  EXPECT_EQ(Wounds(), 25);
}

TEST_F(ChainsTest, ChainAndCooldownTravel) {
  Begin("rest = { cooldown_ms = 900, steps = [{ do = 'wait', ms = 500 }] }");
  Run("rest");
  RunFor(Milliseconds(200));
  Do([&] { hero().Transfer({"away"}); });
  EXPECT_FALSE(HasTimers());
  Do([&] { EXPECT_OK(core().travel.Arrive(sent.at(0)).status()); });
  RunFor(Milliseconds(300));
  EXPECT_THAT(heard, ElementsAre("s1 rest finished"));
  Do([&] { EXPECT_THAT(CanStart(hero(), "rest"), IsRefusal("wait 0.4 s more")); });
}

TEST_F(ChainsTest, NoticeDoesNotWaitForForks) {
  Begin(
      "hex.steps = [{ do = 'fork', steps = [{ do = 'wait', ms = 50 }, { do = 'damage', amount = 1 "
      "}] }]");
  Run("hex");
  EXPECT_THAT(heard, ElementsAre("s1 hex finished"));
  Do([&] { EXPECT_EQ(Activities(hero()).at(0).chain, "s1/0.0"); });
  RunFor(Milliseconds(50));
  EXPECT_EQ(Wounds(), 1);
  EXPECT_EQ(heard.size(), 1);
}

TEST_F(ChainsTest, QueueCancelAndClear) {
  Begin(kSwing + std::string("\nswing.cooldown_ms = 5000"));
  Do([&] {
    for (int i = 0; i < 3; ++i) EXPECT_OK(Queue(hero(), "swing").status());
    EXPECT_THAT(Queue(hero(), "swing").status(), IsRefusal("wait 5 s"));
    EXPECT_TRUE(Cancel(hero(), "s2"));
    EXPECT_FALSE(Cancel(hero(), "s2"));
  });
  RunFor(Milliseconds(5100));
  Do([&] {
    Clear(hero());
    EXPECT_OK(CanStart(hero(), "swing"));
  });
  EXPECT_THAT(heard, ElementsAre("s2 swing cancelled", "s1 swing finished", "s3 swing cancelled"));
  EXPECT_FALSE(HasTimers());
}

TEST_F(ChainsTest, StepsForksAndCallsAreBounded) {
  prototypes["mirror"] = {{"Interactions", "use: 'deep'"}};
  Begin(R"(
    busy.steps = [{ do = "repeat", times = 2000, steps = [{ do = "tell", text = "x" }] }]
    wide.steps = [{ do = "repeat", times = 100, steps = [{ do = "fork", steps = [{ do = "wait", ms = 9 }] }] }]
    deep.steps = [{ do = "tell", text = "x" }, { do = "use" }])");
  Run("busy");
  EXPECT_EQ(outputs.size(), limits::kMaxChainStepsPerActivation / 2);
  RunFor(Milliseconds(10));
  EXPECT_EQ(TakeTold().size(), 2000);

  Run("wide");
  Do([&] { EXPECT_EQ(Activities(hero()).size(), limits::kMaxForks); });
  Do([&] { EXPECT_OK(Start(hero(), "use", Spawn("mirror")).status()); });
  EXPECT_EQ(TakeTold().size(), limits::kMaxChainCallDepth);
  EXPECT_EQ(heard.back(), "s3 deep failed");
}

TEST_F(ChainsTest, HearersThatAnswerEachEndWithTwoMoreNeitherHangNorFillTheDungeon) {
  On<Ended>("Echo", 0, [](const PropertyRef& /*self*/, const Ended& end) {
    for (int i = 0; i < 2; ++i) Cancel(end.actor, Start(end.actor, "swing").value_or(""));
  });
  Begin(kSwing);
  Do([&] { EXPECT_OK(hero().Add("Echo")); });
  Run("swing");
  RunFor(Milliseconds(500));
  EXPECT_EQ(heard.size(), limits::kMaxChainStepsPerActivation - 2);
  Do([&] { EXPECT_LT(hero().Get<Chains>()->state().chains_size(), 2 * limits::kMaxChains); });
}

TEST_F(ChainsTest, HandlersMayCancelUndoOrRemoveInMidStep) {
  On<Called>("Ear", kOwnObject, [](const PropertyRef& self, const Called& call) {
    if (call.name == "remove") return self.object().Remove();
    Savepoint savepoint(self.dungeon());
    Clear(self.object());
    if (call.name == "cancel") savepoint.Keep();
  });
  Begin(R"(
    a.steps = [{ do = "script", name = "undo" }, { do = "damage", amount = 1 },
               { do = "script", name = "cancel" }, { do = "damage", amount = 10 }]
    b.steps = [{ do = "script", name = "remove" }, { do = "damage", amount = 10 }])");
  Run("a");
  Run("b");
  EXPECT_EQ(Wounds(), 1);
  EXPECT_THAT(heard, ElementsAre("s1 a cancelled"));
  EXPECT_FALSE(HasTimers());
}

TEST_F(ChainsTest, ItemsRunChainsWhileHeldOrEquipped) {
  Begin(R"(
    hum = { repeats = true, steps = [{ do = "wait", ms = 100 }] }
    glow.steps = [{ do = "repeat", steps = [{ do = "wait", ms = 100 }] }])",
        "held: 'hum' equipped: 'glow'");
  const auto types = [&] {
    Names all;
    for (const Activity& activity : Activities(hero())) all.push_back(activity.type);
    return all;
  };
  EXPECT_OK(Obey("stop"));
  RunFor(Milliseconds(250));
  Do([&] {
    Clear(hero());
    EXPECT_THAT(types(), ElementsAre("equipped:right", "held"));
    EXPECT_OK(kit::Unequip(hero(), sword()));
    EXPECT_THAT(types(), ElementsAre("held"));
    EXPECT_OK(kit::Drop(hero(), sword()));
    EXPECT_THAT(types(), IsEmpty());
    EXPECT_OK(kit::PickUp(hero(), sword()));
    EXPECT_THAT(types(), ElementsAre("held"));
  });
}

TEST_F(ChainsTest, AChargeAndAnEquippedItemsForksEndWhenItComesOff) {
  Begin(R"(
    draw.steps = [{ do = "charge", stages = [{ ms = 900 }] }]
    drip.steps = [{ do = "fork", steps = [{ do = "wait", ms = 5000 }] }])",
        "primary: 'draw' equipped: 'drip'");
  EXPECT_OK(Obey("hold attack"));
  RunFor(Milliseconds(100));
  Do([&] {
    EXPECT_EQ(Activities(hero()).size(), 2);
    EXPECT_OK(kit::Unequip(hero(), sword()));
    EXPECT_THAT(Activities(hero()), IsEmpty());
  });
}

TEST_F(ChainsTest, PlayerCannotShortenAWait) {
  Begin(kSwing, "primary: 'swing'");
  for (int ms = 0; ms < 1000; ms += 50) {
    for (const char* line : {"stop", "unequip sword", "equip sword", "release"})
      EXPECT_OK(Obey(line));
    Obey("attack rat").IgnoreError();
    RunFor(Milliseconds(50));
  }
  EXPECT_LE(Wounds(), 10);
  EXPECT_GT(Wounds(), 0);
}

TEST_F(ChainsTest, PlayerCannotClaimAChargeReachFurtherOrSkipACost) {
  Begin(R"(shoot.steps = [{ do = "charge", stages = [{ ms = 900, steps = [
    { do = "spend", prototype = "arrow" }, { do = "damage", amount = 8 }] }] }])",
        "primary: 'shoot'");
  uint32_t serial = 0;
  const auto shoot = [&](int after_ms) {
    EXPECT_OK(Obey("hold attack rat", ++serial));
    RunFor(Milliseconds(after_ms));
    EXPECT_OK(Obey("release attack", ++serial, 900));
    RunFor(Milliseconds(2000));
    return Wounds();
  };
  EXPECT_EQ(shoot(900), 0);
  Do([&] {
    for (int i = 0; i < 2; ++i) Give(hero(), "arrow");
  });
  EXPECT_EQ(shoot(100), 0);
  EXPECT_EQ(shoot(800), 8);
  Do([&] { rat().Move(At(2)); });
  EXPECT_EQ(shoot(900), 8);
}

TEST_F(ChainsTest, SelectPrefersTheAimAndStopsAtWalls) {
  Begin("zap.steps = [{ do = 'select', reach = 3 }, { do = 'damage', amount = 1 }]");
  Do([&] {
    Spawn("rat", At(0, 1));
    rat().Move(At(3));
  });
  Run("zap");
  Do([&] { Spawn("wall", At(2)); });
  Run("zap");
  EXPECT_EQ(Wounds(), 1);
}

TEST_F(ChainsTest, TooltipSaysWhatEachBranchDoes) {
  Begin(R"(shoot = { label = "Draw", cooldown_ms = 1500, steps = [{ do = "charge", stages = [
    { steps = [{ do = "repeat", times = 3, steps = [{ do = "heal", amount = 1 }] }] },
    { ms = 900, steps = [{ do = "damage", amount = 8 }] }] }] })",
        "secondary: 'shoot'");
  ASSERT_EQ(Obey("look sword"), absl::OkStatus());
  EXPECT_EQ(TakeTold().back(),
            "  special: Draw - 3 times: heals 1; held 0.9 s: 8 damage; once in 1.5 s");
}

}  // namespace
}  // namespace realmkeep::interaction
