#include "dungeon/interaction/fights.h"

#include <chrono>

#include "dungeon/interaction/interactions.h"
#include "dungeon/kit/health.h"
#include "dungeon/objects/character.h"
#include "dungeon/rules/spawn.h"
#include "tests/dungeon/interaction/library.h"
#include "tests/dungeon/kit/kit_test.h"

namespace realmkeep::interaction {
namespace {

class Fights : public kit::KitTest {
 protected:
  Fights() {
    prototypes["wolf"] = {{"Health", ""}, {"Chase", "sight: 5 every_ms: 60000"}};
    prototypes["witch"] = {{"Health", ""}};
    logic.interactions = ReadLibrary(R"(
      curse.steps = [{ do = "wait", ms = 100 }, { do = "damage", amount = 1 }]
      bless.steps = [{ do = "wait", ms = 100 }, { do = "heal", amount = 1, on = "targets" }])");
    Do([&] {
      const ObjectId id = ObjectId::Mint(kBirthplaceOfCharacters, 1, 1);
      hero_ = SpawnWithId(core(), "hero", id, kOrigin).value();
    });
  }

  bool HeroFights() {
    bool fights = false;
    Do([&] { fights = IsFighting(hero_); });
    return fights;
  }

  GameObject hero_;
};

TEST_F(Fights, LastAWhileAfterABlowEitherWay) {
  EXPECT_FALSE(HeroFights());
  for (const bool is_victim : {true, false}) {
    Do([&] {
      EXPECT_OK(is_victim ? kit::Damage(hero_, 1) : kit::Damage(Spawn("witch", At(30)), 1, hero_));
    });
    RunFor(std::chrono::seconds(4));
    EXPECT_TRUE(HeroFights());
    RunFor(std::chrono::seconds(2));
    EXPECT_FALSE(HeroFights());
  }
}

TEST_F(Fights, BeginWhenAChaserHasSeenOne) {
  Do([&] { Spawn("wolf", At(6)); });
  EXPECT_FALSE(HeroFights());
  Do([&] { EXPECT_TRUE(hero_.Move(At(1))); });
  EXPECT_TRUE(HeroFights());
}

TEST_F(Fights, BeginWhenAChainThatHurtsIsAimedAtOne) {
  Do([&] { EXPECT_OK(Start(Spawn("witch", At(4)), "bless", hero_).status()); });
  EXPECT_FALSE(HeroFights());
  Do([&] { EXPECT_OK(Start(Spawn("witch", At(5)), "curse", hero_).status()); });
  EXPECT_TRUE(HeroFights());
  RunFor(std::chrono::seconds(1));
  EXPECT_FALSE(HeroFights());
}

}  // namespace
}  // namespace realmkeep::interaction
