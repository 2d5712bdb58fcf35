#include "tests/base/captured_log.h"
#include "tests/realm/players/stage.h"

namespace realmkeep::players {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

constexpr char kShop[] = R"lua(
function Player:on_command(player, verb, text)
  if player ~= self.object then return end
  if verb == "talk" then
    player:menu { id = "shop", title = "Shop", text = "Well?", picture = player,
      { "Greet", command = "echo hello" },
      { "Coins", detail = 3, picture = "coin", command = "echo coins", keep = true,
        amount = { most = 9, usual = 2 } },
      false,
      { "Letter", command = "echo letter", line = "Write what?" },
      { "Burn", command = "echo burnt", confirm = "Sure?" },
      { "Crown", command = "echo crown", disabled = true },
      { "Secret", command = "spawn coin" },
      { "Leave" } }
  elseif verb == "ask" then
    player:menu { text = "Bid?", amount = { least = 0, most = 5 }, command = "echo bid" }
  elseif verb == "name" then
    player:menu { text = "A guild!", line = "Its name?", command = "echo founded" }
  elseif verb == "offer" or verb == "withdraw" then
    for _, other in ipairs(realm.objects("Player")) do
      if verb == "withdraw" then other:update_menu { id = text }
      else other:update_menu { id = "shop", { "Take " .. text, command = "echo took " .. text } } end
    end
  elseif verb == "shut" then player:menu()
  elseif verb == "break" then player:menu { title = "Never" } error("broken")
  elseif verb == "echo" then player:tell(text)
  else return end
  return true
end)lua";

class MenuTest : public Stage {
 protected:
  void SetUp() override { Open(kShop); }

  static Order Answer(uint32_t serial, uint32_t choice, const std::string& entry = "") {
    Order order{.answer = protocol::Answer()};
    order.answer->set_serial(serial);
    order.answer->set_choice(choice);
    order.answer->set_entry(entry);
    return order;
  }

  Lines Click(const Player& player, const Order& answer) {
    player->read.clear();
    Submit(player, answer);
    RunFor();
    return player->read;
  }

  const testing::Matcher<std::string> shop_ = StartsWith("== Shop ==");
  const testing::Matcher<std::string> changed_ = StartsWith("That menu has changed");
};

TEST_F(MenuTest, ChoicesAreNumberedAndANumberTypedAheadChooses) {
  const Player ann = Join("Ann");
  EXPECT_THAT(Type(ann, {"talk", "1"}),
              ElementsAre("== Shop ==\nWell?\n  1. Greet\n  2. Coins (3)\n  3. Letter\n  4. Burn\n"
                          "  5. Crown [not available]\n  6. Secret\n  7. Leave\n"
                          "Type a number, or 0 to close.",
                          "hello"));
  EXPECT_EQ(ann->menu.serial(), 0);
  EXPECT_THAT(Type(ann, {"1"}), ElementsAre(HasSubstr("\"1\"")));
}

TEST_F(MenuTest, AClientGetsPicturesButNoCommands) {
  const Player ann = Join("Ann", /*has_screen=*/false);
  Type(ann, {"talk"});
  EXPECT_EQ(ann->menu.choices(1).picture().glyph(), "$");
  EXPECT_THAT(ann->menu.SerializeAsString(), Not(HasSubstr("echo")));
  EXPECT_THAT(Click(ann, Answer(ann->menu.serial(), 1)), ElementsAre("hello"));
}

TEST_F(MenuTest, OtherCommandsWorkAndMenuShowsItAgainUntilItIsClosed) {
  const Player ann = Join("Ann");
  EXPECT_THAT(Type(ann, {"talk", "e", "menu", "0"}),
              ElementsAre(shop_, "MAP", shop_, "Menu closed."));
  EXPECT_THAT(Type(ann, {"talk", "7"}), ElementsAre(shop_, "Menu closed."));
  Type(ann, {"talk", "shut"});
  EXPECT_EQ(ann->menu.serial(), 0);
}

TEST_F(MenuTest, ABadChoiceIsRefusedAndTheMenuStays) {
  const Player ann = Join("Ann");
  Type(ann, {"talk"});
  EXPECT_THAT(Type(ann, {"5", "8", "-1", "99999999999999999999", "1"}),
              ElementsAre("That choice is not available.", "There is no such choice.",
                          "There is no such choice.", "There is no such choice.", "hello"));
}

TEST_F(MenuTest, AChoiceIsCheckedAsThePlayersOwnCommand) {
  EXPECT_THAT(Type(Join("Ann"), {"talk", "6"}), ElementsAre(shop_, HasSubstr("\"spawn\"")));
}

TEST_F(MenuTest, AnAmountIsAskedForCheckedAndAppended) {
  const Player ann = Join("Ann");
  EXPECT_THAT(
      Type(ann, {"talk", "2"}),
      ElementsAre(shop_, "== Coins ==\nHow many?\nType a number from 1 to 9, or \"cancel\"."));
  EXPECT_EQ(ann->menu.amount().usual(), 2);
  EXPECT_THAT(Type(ann, {"10", "4"}),
              ElementsAre("That must be a whole number from 1 to 9.", "coins 4", shop_));
  EXPECT_THAT(Type(ann, {"2", "0"}), ElementsAre(HasSubstr("How many?"), shop_));
  EXPECT_THAT(Type(ann, {"ask", "0"}), ElementsAre(StartsWith("Bid?"), "bid 0"));
}

TEST_F(MenuTest, ALineIsTakenWholeAndStaysText) {
  const Player ann = Join("Ann");
  EXPECT_THAT(Type(ann, {"talk", "3", "north \x1b[2J"}),
              ElementsAre(shop_, HasSubstr("Write what?"), "letter north \\x1b[2J"));
  EXPECT_THAT(Type(ann, {"talk", "3", std::string(2000, 'x'), "cancel"}),
              ElementsAre(shop_, HasSubstr("Write what?"), HasSubstr("too long"), shop_));
}

TEST_F(MenuTest, AMenuThatOnlyAsksShowsItsTextAndItsPrompt) {
  EXPECT_THAT(Type(Join("Ann"), {"name", "Red Hand"}),
              ElementsAre(StartsWith("A guild!\nIts name?\n"), "founded Red Hand"));
}

TEST_F(MenuTest, AConfirmationGivesItsCommandOnlyOnYes) {
  const auto sure = HasSubstr("Sure?\n  1. Yes\n  2. No");
  EXPECT_THAT(Type(Join("Ann"), {"talk", "4", "2", "4", "Yes"}),
              ElementsAre(shop_, sure, shop_, sure, "burnt"));
}

TEST_F(MenuTest, AnUpdateTouchesOnlyTheMenuWithItsId) {
  const Player ann = Join("Ann"), bob = Join("Bob"), cat = Join("Cat");
  Type(ann, {"talk"});
  Type(bob, {"ask"});
  Type(cat, {"offer gold"});
  EXPECT_EQ(ann->menu.choices(0).label(), "Take gold");
  EXPECT_EQ(bob->menu.text(), "Bid?");
  EXPECT_EQ(cat->menu.serial(), 0);

  const uint32_t serial = ann->menu.serial();
  Type(cat, {"offer gold", "withdraw another"});
  EXPECT_EQ(ann->menu.serial(), serial);
  Type(cat, {"withdraw shop"});
  EXPECT_EQ(ann->menu.serial(), 0);
  EXPECT_NE(bob->menu.serial(), 0);
}

TEST_F(MenuTest, AnAnswerToAReplacedMenuIsRefusedAndCannotCloseTheNewOne) {
  const Player ann = Join("Ann"), bob = Join("Bob");
  Type(ann, {"talk", "offer gold"});
  const uint32_t gold = ann->menu.serial();
  Type(bob, {"offer lead"});
  EXPECT_THAT(Click(ann, Answer(gold, 1)), ElementsAre(changed_));
  EXPECT_THAT(Click(ann, Answer(gold, 0)), IsEmpty());
  EXPECT_THAT(Click(ann, Answer(ann->menu.serial(), 1)), ElementsAre("took lead"));
}

TEST_F(MenuTest, ANumberCountsOnlyOnceThereHasBeenTimeToReadAChange) {
  const Player ann = Join("Ann"), bob = Join("Bob");
  Type(ann, {"talk", "offer gold"});
  Type(bob, {"offer lead"});
  EXPECT_THAT(Type(ann, {"1"}), ElementsAre(changed_));
  RunFor(kMenuReadingTime);
  EXPECT_THAT(Type(ann, {"1"}), ElementsAre("took lead"));
}

TEST_F(MenuTest, AnAnswerThatCrossesAChangeOnItsWayIsRefused) {
  const Player ann = Join("Ann"), bob = Join("Bob");
  Type(ann, {"talk", "offer gold"});
  stalls_.Stall("d:hall", realm_->clock().Now() + Milliseconds(100));
  Submit(bob, {.command = {command::ReadCommand("offer lead")}});
  EXPECT_THAT(Click(ann, Answer(ann->menu.serial(), 1)),
              ElementsAre(HasSubstr("Take lead"), changed_));
}

TEST_F(MenuTest, AnAnswerThatCrossesAnUpdateOfAnotherMenuCounts) {
  const Player ann = Join("Ann"), bob = Join("Bob");
  Type(ann, {"talk"});
  stalls_.Stall("d:hall", realm_->clock().Now() + Milliseconds(100));
  Submit(bob, {.command = {command::ReadCommand("withdraw another")}});
  EXPECT_THAT(Click(ann, Answer(ann->menu.serial(), 1)), ElementsAre("hello"));
}

TEST_F(MenuTest, AMenuIsUndoneWithItsHandlerAndForgottenAtLogout) {
  const CapturedLog log;
  const Player ann = Join("Ann");
  Type(ann, {"talk", "break"});
  EXPECT_EQ(ann->menu.title(), "Shop");
  Type(ann, {"quit"});
  EXPECT_THAT(Type(Join("Ann"), {"1"}), ElementsAre(HasSubstr("\"1\"")));
}

TEST_F(MenuTest, OneThatIsShownBeforeTheSeatFollowsTheFirstMap) {
  Open(R"(function Player:on_added() self.object:menu { title = "Class", { "Mage" } } end)");
  EXPECT_THAT(Join("Ann")->read, ElementsAre("MAP", HasSubstr("1. Mage")));
}

}  // namespace
}  // namespace realmkeep::players
