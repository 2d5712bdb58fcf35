#include "dungeon/display/panel.h"

#include "dungeon/kit/cooldowns.h"
#include "dungeon/kit/effects.h"
#include "dungeon/kit/health.h"
#include "dungeon/kit/stacks.h"
#include "tests/realm/players/stage.h"

namespace realmkeep::players {
namespace {

using std::chrono::seconds;
using testing::ElementsAre;
using testing::EndsWith;
using testing::IsEmpty;
using testing::SizeIs;

constexpr char kRows[] = R"lua(
realm.panel { { bar = "Health.points", color = "red" }, { bar = "Mana.points", max = 50 } }
realm.panel { { value = "Quests.rank" }, { attribute = "attack" }, { count = "coin", label = "Gold" },
              { effects = true }, { log = "Quests.entries", label = "Quests" } }
local Mana = realm.property("Mana", { points = 5 })
realm.property("Quests", { rank = "novice", entries = { "Look about", rats = { title = "Rats", text = "3 left", done = true } } })
function Mana:on_timer() self.points = self.points + 1 end
)lua";

class PanelTest : public Stage {
 protected:
  Lines Status(const Player& player) {
    player->read.clear();
    With(player, [](GameObject self) { display::TellPanel(self, 0); });
    return player->read;
  }

  void AddAbilities() {
    amend_ = [](Logic& logic) {
      for (DeclaredCommand command :
           {DeclaredCommand{.verb = "zap", .cooldown = seconds(5), .key = "1", .icon = "*"},
            DeclaredCommand{.verb = "heal", .needs = "Wander", .key = "2", .icon = "assets/h.png"},
            DeclaredCommand{.verb = "smite", .role = 2, .key = "3"},
            DeclaredCommand{.verb = "wave"}}) {
        logic.commands.push_back(std::make_shared<DeclaredCommand>(std::move(command)));
      }
    };
  }

  static Lines VerbsOf(const protocol::Panel& panel) {
    Lines verbs;
    for (const protocol::Panel::Ability& ability : panel.hotbar()) verbs.push_back(ability.verb());
    return verbs;
  }
};

TEST_F(PanelTest, RowsOfEachKindAreToldInWordsButForPropertiesThatAreLacking) {
  Open(kRows);
  const Player ann = Join("Ann");
  EXPECT_THAT(Status(ann), ElementsAre("Health [####################] 20/20\nAttack: 2\nGold: 0\n"
                                       "Effects: none"));
  With(ann, [](GameObject self) {
    ASSERT_THAT(self.Add("Mana"), IsOk());
    ASSERT_THAT(self.Add("Quests"), IsOk());
    ASSERT_THAT(kit::ApplyEffect(self, "rage", 10'000, "attack", 3), IsOk());
    ASSERT_THAT(kit::ApplyEffect(self, "cursed", 0), IsOk());
  });
  RunFor(seconds(3));
  EXPECT_THAT(Status(ann),
              ElementsAre("Health [####################] 20/20\nMana [##------------------] 5/50\n"
                          "Rank: novice\nAttack: 5\nGold: 0\nEffects:\n  cursed\n  rage, 7 s left\n"
                          "Quests:\n  [ ] Look about\n  [x] Rats\n      3 left"));
  Type(ann, {"e"});
  EXPECT_THAT(ann->view, EndsWith("\nHealth 20/20  Mana 5/50\n"));
}

TEST_F(PanelTest, ItIsSentAtTheSeatAndThenOnlyWhenItChanges) {
  Open(kRows);
  const Player ann = Join("Ann", /*has_screen=*/false), bob = Join("Bob", /*has_screen=*/false);
  EXPECT_THAT(ann->panels, SizeIs(1));
  With(ann, [](GameObject self) { kit::ApplyEffect(self, "rage", 60'000).IgnoreError(); });
  EXPECT_EQ(ann->panels.back().rows(3).effects().effects(0).left_ms(), 60'000);
  Type(ann, {"e", "say hello"});
  With(ann, [](GameObject self) { self.Get<kit::Health>().Edit().set_points(20); });
  EXPECT_THAT(ann->panels, SizeIs(2));
  With(ann, [](GameObject self) { kit::Damage(self, 5).IgnoreError(); });
  EXPECT_EQ(ann->panels.back().rows(0).bar().value(), 15);
  EXPECT_THAT(bob->panels, SizeIs(1));
}

TEST_F(PanelTest, IdlePlayersCostNoActivations) {
  Open(kRows);
  const Player ann = Join("Ann");
  uint64_t before = 0;
  With(ann, [&](GameObject self) { before = DungeonCore::Of(self.dungeon()).activations; });
  RunFor(seconds(60));
  With(ann, [&](GameObject self) {
    EXPECT_EQ(DungeonCore::Of(self.dungeon()).activations, before + 1);
  });
}

TEST_F(PanelTest, ACountFollowsWhatIsCarriedAtAnyDepth) {
  Open(kRows);
  const Player ann = Join("Ann");
  const auto gold = [&] { return ann->panels.back().rows(2).text(); };
  GameObject coins;
  With(ann, [&](GameObject self) {
    const GameObject bag = self.dungeon().Spawn("bag", Place::Inside(self)).value();
    coins = self.dungeon().Spawn("coin", Place::Inside(bag)).value();
  });
  EXPECT_EQ(gold(), "1");
  With(ann, [&](GameObject) { coins.Get<kit::Stack>().Edit().set_count(7); });
  EXPECT_EQ(gold(), "7");
  With(ann, [&](GameObject) { coins.parent().Move(Position{1, 1}); });
  EXPECT_EQ(gold(), "0");
}

TEST_F(PanelTest, AFieldThatNeverRestsDoesNotFloodItsPlayer) {
  Open(kRows);
  const Player ann = Join("Ann");
  With(ann, [](GameObject self) {
    ASSERT_THAT(self.Add("Mana"), IsOk());
    self.Get("Mana").Every(Milliseconds(1));
  });
  ann->panels.clear();
  RunFor(seconds(2));
  EXPECT_THAT(ann->panels, SizeIs(testing::AllOf(testing::Ge(19), testing::Le(21))));
}

TEST_F(PanelTest, TheHotbarHasTheKeysThatTheCharacterMayUseWithTheirCooldowns) {
  AddAbilities();
  Open("");
  const Player ann = Join("Ann");
  EXPECT_THAT(VerbsOf(ann->panels.back()), ElementsAre("zap"));
  With(ann, [](GameObject self) { kit::StartCooldown(self, "zap", seconds(2)); });
  With(ann, [](GameObject self) { kit::StartCooldown(self, "zap", seconds(5)); });
  EXPECT_EQ(ann->panels.back().hotbar(0).left_ms(), 5000);
  EXPECT_THAT(Status(ann), ElementsAre(EndsWith("Abilities:\n  zap (zap): ready in 5 s")));
  RunFor(seconds(5));
  EXPECT_EQ(ann->panels.back().hotbar(0).left_ms(), 0);

  With(ann, [](GameObject self) { ASSERT_THAT(self.Add("Wander"), IsOk()); });
  EXPECT_EQ(ann->panels.back().hotbar(0).picture().glyph(), "*");
  EXPECT_EQ(ann->panels.back().hotbar(1).picture().image(), "assets/h.png");
  Account admin = *ann->account;
  admin.set_role(Account::ADMIN);
  lobby_->Change(admin);
  Type(ann, {"who"});
  EXPECT_THAT(VerbsOf(ann->panels.back()), ElementsAre("zap", "heal", "smite"));
}

TEST_F(PanelTest, AReloadThatTakesItAwayClearsIt) {
  Open(kRows);
  const Player ann = Join("Ann");
  amend_ = [](Logic& logic) { logic.panel = nullptr; };
  const auto report = std::make_shared<ReloadReport>();
  ASSERT_THAT(realm_->Await([&](auto done) { (*realm_)->Reload(report, std::move(done)); }),
              IsOk());
  RunFor();
  EXPECT_THAT(ann->panels.back().rows(), IsEmpty());
}

TEST_F(PanelTest, AWorldThatDeclaresNoneSendsNoneButHasAStatus) {
  Open("");
  const Player ann = Join("Ann");
  EXPECT_THAT(ann->panels, IsEmpty());
  EXPECT_THAT(ann->view, testing::Not(testing::HasSubstr("Health")));
  EXPECT_THAT(Status(ann),
              ElementsAre("Health [####################] 20/20\nattack: 2\nEffects: none"));
}

}  // namespace
}  // namespace realmkeep::players
