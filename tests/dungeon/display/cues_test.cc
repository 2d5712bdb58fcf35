#include "dungeon/kit/cues.h"

#include "dungeon/core.h"
#include "dungeon/kit/health.h"
#include "tests/realm/players/stage.h"

namespace realmkeep::players {
namespace {

using protocol::Cue;
using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

class CueTest : public Stage {
 protected:
  void SetUp() override { Open(""); }

  Player JoinAt(const std::string& name, Position at) {
    Player player = Join(name);
    With(player, [&](GameObject self) { self.Move(at); });
    player->read.clear();
    return player;
  }

  static GameObject Rat(GameObject near, Position at) {
    return near.dungeon().Spawn("rat", at).value();
  }

  static std::vector<Cue::Kind> KindsOf(const Player& player) {
    std::vector<Cue::Kind> kinds;
    for (const Cue& cue : player->cues) kinds.push_back(cue.kind());
    return kinds;
  }
};

TEST_F(CueTest, ABowsKillIsShownToTheArcherAndOnlookersButNotThroughAWall) {
  const Player ann = Join("Ann"), bob = JoinAt("Bob", {0, 1}), cat = JoinAt("Cat", {8, 0});
  With(ann, [](GameObject self) { Rat(self, {4, 0}); });
  EXPECT_THAT(Type(ann, {"attack"}),
              ElementsAre("You shoot at the rat.", "You hit the rat for 3.", "The rat dies."));
  EXPECT_THAT(bob->read,
              ElementsAre("Ann shoots at the rat.", "Ann hits the rat for 3.", "The rat dies."));
  ASSERT_THAT(KindsOf(bob), ElementsAre(Cue::MISSILE, Cue::HURT, Cue::DEATH));
  EXPECT_EQ(bob->cues[0].at().x(), 4);
  EXPECT_EQ(bob->cues[1].amount(), 3);
  EXPECT_EQ(bob->cues[2].picture().glyph(), "r");
  EXPECT_THAT(cat->cues, IsEmpty());
}

TEST_F(CueTest, AStrikeIsASwingAndABowShootsEvenPointBlank) {
  const Player ann = Join("Ann");
  With(ann, [](GameObject self) { kit::Strike(self, Rat(self, {1, 0})).IgnoreError(); });
  Type(ann, {"attack"});
  EXPECT_THAT(KindsOf(ann),
              ElementsAre(Cue::SWING, Cue::HURT, Cue::MISSILE, Cue::HURT, Cue::DEATH));
}

TEST_F(CueTest, AnAttackerThatCannotBeSeenIsNotGivenAway) {
  const Player ann = JoinAt("Ann", {0, 0});
  With(ann, [](GameObject self) {
    const GameObject hidden = Rat(self, {8, 0});
    kit::CueMissile(hidden, self);
    kit::Damage(self, 1, hidden).IgnoreError();
    kit::Damage(self, 2, self.dungeon().Spawn("", Position{1, 0}).value()).IgnoreError();
  });
  EXPECT_THAT(ann->read, ElementsAre("You are hurt for 1.", "You are hurt for 2."));
  for (const Cue& cue : ann->cues) EXPECT_TRUE(cue.actor().empty() && !cue.has_from());
}

TEST_F(CueTest, AWorldsOwnWordsTakeThePlaceOfTheBuiltInOnes) {
  Open(R"(Player.range = { on_hurt = 1, on_died = 1 }
          function Player:on_hurt() self.object:tell("The Rat squeaks!") end
          function Player:on_died() self.object:tell("One more rat!") end)");
  const Player ann = JoinAt("Ann", {0, 0});
  With(ann, [](GameObject self) { kit::Damage(Rat(self, {1, 0}), 3, self).IgnoreError(); });
  EXPECT_THAT(ann->read, ElementsAre("The Rat squeaks!", "The rat dies.", "One more rat!"));
  EXPECT_THAT(KindsOf(ann), ElementsAre(Cue::HURT, Cue::DEATH));
}

TEST_F(CueTest, OnlookersAreSparedMostOfALongFightButNotAPlayersDeath) {
  const Player ann = Join("Ann"), bob = JoinAt("Bob", {0, 1});
  With(ann, [](GameObject self) {
    kit::Damage(Rat(self, {2, 0}), 1).IgnoreError();
    for (int i = 0; i < 20; ++i) kit::Damage(self, 1).IgnoreError();
  });
  EXPECT_THAT(bob->read, SizeIs(5));
  EXPECT_EQ(bob->read.front(), "Ann is hurt for 1.");
  EXPECT_EQ(bob->read.back(), "Ann dies.");
  EXPECT_THAT(bob->cues, SizeIs(22));
}

TEST_F(CueTest, APartyHearsOfADeathInAnotherDungeonAndTheDeadSeeTheirOwn) {
  Open(R"(function Player:on_died(victim) victim:revive() victim:transfer("yard", {1, 0}) end)");
  const Player ann = Join("Ann"), bob = Join("Bob");
  Type(ann, {"party invite bob"});
  Type(bob, {"party join"});
  With(bob, [](GameObject self) { self.Transfer({"yard"}); });
  With(ann, [](GameObject self) { kit::Damage(self, 99).IgnoreError(); });
  EXPECT_THAT(bob->read, Contains("Ann, of your party, has fallen."));
  EXPECT_THAT(ann->read, Contains("You die."));
}

TEST_F(CueTest, AScriptPlaysToThoseWhoSeeTheCellOrToOnePlayer) {
  Open(R"(function Player:on_added() self.object:music("assets/town.ogg") end
          function Player:on_said(speaker, text)
            if speaker ~= self.object then return end
            if text == "aside" then speaker:cue { text = "+1", told = "Psst." } speaker:music() return end
            speaker:place():offset(1, 0):cue { from = speaker:place():offset(8, 0), picture = "coin",
              burst = true, color = "red", sound = "assets/boom.ogg", told = "Boom!" }
          end)");
  const Player ann = Join("Ann"), bob = JoinAt("Bob", {0, 1}), cat = JoinAt("Cat", {8, 1});
  EXPECT_EQ(ann->cues.at(0).sound(), "assets/town.ogg");
  Type(ann, {"say boom", "say aside"});
  EXPECT_THAT(KindsOf(ann), ElementsAre(Cue::MUSIC, Cue::EFFECT, Cue::EFFECT, Cue::MUSIC));
  EXPECT_THAT(ann->read, Contains("Psst."));
  ASSERT_THAT(KindsOf(bob), ElementsAre(Cue::MUSIC, Cue::EFFECT));
  EXPECT_EQ(bob->cues[1].sound(), "assets/boom.ogg");
  EXPECT_THAT(bob->read, Contains("Boom!"));
  EXPECT_THAT(KindsOf(cat), ElementsAre(Cue::MUSIC));
}

TEST_F(CueTest, NoneIsMadeOnceTheLastPlayerHasLeft) {
  const Player ann = Join("Ann");
  const auto is_watched = [&] {
    bool watched = false;
    const auto ask = [&](Dungeon& hall) { watched = DungeonCore::Of(hall).has_spectators; };
    EXPECT_THAT(realm_->In("hall", ask), IsOk());
    return watched;
  };
  EXPECT_TRUE(is_watched());
  Type(ann, {"quit"});
  EXPECT_FALSE(is_watched());
}

}  // namespace
}  // namespace realmkeep::players
