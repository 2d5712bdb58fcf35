// Stacks, capacity, locks and gifts, as players and scripts meet them.

#include "base/limits.h"
#include "dungeon/kit/doors.h"
#include "dungeon/kit/gathering.h"
#include "dungeon/kit/gifts.h"
#include "dungeon/kit/health.h"
#include "dungeon/kit/inventory.h"
#include "dungeon/kit/stacks.h"
#include "dungeon/properties/carrying.h"
#include "tests/dungeon/command/command_test.h"

namespace realmkeep::command {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

// Ann and Bob are players, side by side, each with 10 coins and room for 4 things.
class HandlingTest : public CommandTest {
 protected:
  HandlingTest() { prototypes["coin"]["Stack"] = "count: 10 max: 100"; }

  void Begin(const std::function<void()>& more = [] {}) {
    Do([&] {
      hero_ = ann_ = SpawnPlayer("Ann", {0, 0});
      bob_ = SpawnPlayer("Bob", {1, 0});
      purse_ = Give(ann_, "coin");
      Give(bob_, "coin");
      more();
    });
  }

  void Fill(GameObject player) {
    while (player.children().size() < 4) Give(player, "key");
  }

  std::string TypeAs(GameObject player, std::string_view line) {
    hero_ = player;
    return Type(line);
  }

  // As in "coin 10, key 1", once stacks have had time to join.
  std::string Lying(const Place& place) {
    RunFor(Milliseconds(100));
    Names names;
    Do([&] {
      for (const GameObject thing :
           place.is_cell() ? core().ObjectsAt(place.position()) : place.holder().children()) {
        const auto stack = thing.Get<kit::Stack>();
        if (thing.Get<Portable>())
          names.push_back(fmt::format("{} {}", thing.prototype(), stack ? stack->count() : 1));
      }
    });
    return fmt::to_string(fmt::join(names, ", "));
  }
  std::string In(GameObject holder) {
    Place inside;
    Do([&] { inside = Place::Inside(holder); });
    return Lying(inside);
  }

  GameObject ann_, bob_, purse_;
};

TEST_F(HandlingTest, ASplitStaysApartAndNeedsRoom) {
  Begin();
  EXPECT_EQ(Type("split 3 coins"), "You split off 3 coins.");
  EXPECT_EQ(Type("split 2", {.objects = {purse_}}), "You split off 2 coins.");
  EXPECT_THAT(Type("split coins"), HasSubstr("say how many"));
  EXPECT_THAT(Type("split 5", {.objects = {purse_}}), StartsWith("no: "));
  Type("inventory");
  EXPECT_EQ(In(ann_), "coin 5, coin 3, coin 2");
  Do([&] { Fill(ann_); });
  EXPECT_EQ(Type("split 1 coin"), "no: there is no room for another stack");
}

TEST_F(HandlingTest, PartOfWhatIsPointedAtMovesInAndOutOfFullPacks) {
  Begin([&] {
    Fill(ann_);
    Fill(bob_);
  });
  EXPECT_EQ(Type("drop 3", {.objects = {purse_}}), "You drop 3 coins.");
  Type("drop 2", {.objects = {purse_}});
  EXPECT_EQ(Lying(kOrigin), "coin 5");
  GameObject pile;
  Do([&] { pile = core().ObjectsAt(kOrigin).back(); });
  EXPECT_EQ(Type("take 4", {.objects = {pile}}), "You take 4 coins.");
  EXPECT_THAT(Type("give 3", {.objects = {purse_, bob_}}), StartsWith("You give 3 coins to Bob."));
  EXPECT_EQ(In(ann_), "coin 6, key 1, key 1, key 1");
  EXPECT_EQ(In(bob_), "coin 13, key 1, key 1, key 1");
}

TEST_F(HandlingTest, WhatTheRulesMoveOrMakeOutlastsTheHandlerAndThenJoins) {
  Begin([&] {
    const GameObject made = Give(ann_, "coin"), found = Spawn("coin");
    kit::Stow(made);
    EXPECT_OK(kit::PickUp(ann_, found));
    EXPECT_OK(Set<kit::Stack>(made, "count: 5"));
    EXPECT_OK(Set<kit::Stack>(found, "count: 1"));
  });
  EXPECT_EQ(In(ann_), "coin 16");
}

TEST_F(HandlingTest, AParcelAndTheDropsOfTheDeadJoinTheirLike) {
  Begin([&] {
    Fill(ann_);
    EXPECT_OK(Spawn("coin").Deliver(ann_.id()));
    Spawn("coin", Position{1, 0});
    EXPECT_OK(kit::Damage(bob_, 99));
  });
  EXPECT_EQ(In(ann_), "coin 20, key 1, key 1, key 1");
  EXPECT_EQ(Lying(Position{1, 0}), "coin 20");
}

TEST_F(HandlingTest, WhatAnAdminMakesInAPackKeepsItsIdUntilThePlayerLooks) {
  Begin([&] { Give(ann_, "coin"); });
  EXPECT_EQ(In(ann_), "coin 10, coin 10");
  EXPECT_THAT(Type("inventory"), HasSubstr("coin (20)"));
}

TEST_F(HandlingTest, ASpawnersStacksJoinAPurseButNotEachOther) {
  prototypes["mint"] = {{"Spawner", "prototype: 'coin' count: 2 radius: 0"}};
  Begin([&] { Spawn("mint", Position{0, 1}); });
  EXPECT_EQ(Lying(Position{0, 1}), "coin 10, coin 10");
  Type("take coins");
  EXPECT_EQ(In(ann_), "coin 30");
}

TEST_F(HandlingTest, StacksInsideWhatIsNoContainerStayApart) {
  GameObject auction;
  Begin([&] {
    auction = Spawn("wall", Position{5, 5});
    for (int i = 0; i < 2; ++i) Spawn("coin").Move(Place::Inside(auction));
  });
  EXPECT_EQ(In(auction), "coin 10, coin 10");
}

TEST_F(HandlingTest, TheRulesCannotOverfillAPack) {
  Begin([&] {
    Fill(ann_);
    const GameObject sword = Spawn("sword", Position{0, 1});
    EXPECT_FALSE(sword.Move(Place::Inside(ann_)));
    EXPECT_FALSE(sword.Transfer({.inside = ann_.id()}));
    kit::Stow(Give(ann_, "bag"));
    EXPECT_OK(Set<kit::Stack>(purse_, "count: 150"));
  });
  EXPECT_EQ(In(ann_), "coin 100, key 1, key 1, key 1");
  EXPECT_EQ(Lying(kOrigin), "bag 1, coin 50");
}

TEST_F(HandlingTest, NoVerbOrSearchGetsIntoALockedBox) {
  prototypes["box"] = {
      {"Name", "text: 'box'"}, {"Portable", ""}, {"Container", ""}, {"Lock", "key: 'brass'"}};
  GameObject box, coins, sword;
  Begin([&] {
    box = Give(ann_, "box");
    coins = Give(box, "coin");
    sword = Give(box, "sword");
    Give(box, "key");
    EXPECT_EQ(kit::Count(ann_, "coin"), 10);
    EXPECT_THAT(kit::Spend(ann_, "coin", 11), IsRefusal("you have 10"));
    EXPECT_THAT(kit::Open(ann_, Spawn("gate", Position{0, 1})), IsRefusal("locked"));
  });
  for (const char* line : {"drop sword", "equip sword", "look sword", "take all from box",
                           "drop 11 coins", "put coins in box", "give key to bob"}) {
    EXPECT_THAT(Type(line), StartsWith("no: ")) << line;
  }
  for (const char* line : {"drop 1", "take", "split 1", "look", "give 1"}) {
    EXPECT_THAT(Type(line, {.objects = {coins, bob_}}), StartsWith("no: ")) << line;
  }
  EXPECT_EQ(In(box), "coin 10, sword 1, key 1");
}

TEST_F(HandlingTest, ABoxIsNotLockedWithItsOnlyKeyInside) {
  prototypes["box"] = {{"Name", "text: 'box'"},
                       {"Portable", ""},
                       {"Container", ""},
                       {"Lock", "key: 'iron' locked: false"}};
  Begin([&] { Give(Give(ann_, "box"), "key"); });
  EXPECT_THAT(Type("lock box"), HasSubstr("the key is inside"));
  Type("take key from box");
  EXPECT_THAT(Type("lock box"), StartsWith("You lock"));
}

class GiftTest : public HandlingTest {
 protected:
  GiftTest() {
    logic.manners.consent_to_gifts = true;
    Begin([&] {
      key_ = Give(ann_, "key");
      Give(ann_, "key");
    });
  }

  GameObject key_;
};

TEST_F(GiftTest, WhatTakesRoomMovesOnlyOnceAcceptedAndCoinsAtOnce) {
  EXPECT_THAT(Type("give 2 keys to bob"), HasSubstr("Ann offers you 2 iron keys."));
  Type("give 3 coins to bob");
  EXPECT_EQ(In(bob_), "coin 13");
  EXPECT_THAT(TypeAs(bob_, "gift accept"), HasSubstr("You accept 2 iron keys from Ann."));
  EXPECT_EQ(In(bob_), "coin 13, key 1, key 1");
  EXPECT_EQ(Type("gift accept"), "no: no such gift is on offer");
}

TEST_F(GiftTest, ADragAndAScriptsPutAreOffersToo) {
  EXPECT_THAT(Type("put", {.objects = {key_, bob_}}), HasSubstr("You offer"));
  RunFor(Milliseconds(limits::kGiftOfferMs));
  Do([&] { EXPECT_OK(kit::Put(ann_, key_, bob_)); });
  EXPECT_EQ(In(bob_), "coin 10");
}

TEST_F(GiftTest, OneWhoIsDeclinedOrUnansweredMustWait) {
  Type("give key to bob");
  EXPECT_THAT(Type("give key to bob"), StartsWith("no: you have just made Bob an offer"));
  EXPECT_THAT(TypeAs(bob_, "gift decline ann"), HasSubstr("Bob declines the iron key."));
  EXPECT_THAT(TypeAs(ann_, "give key to bob"), StartsWith("no: "));
  RunFor(Milliseconds(limits::kGiftOfferMs));
  EXPECT_THAT(Type("give key to bob"), HasSubstr("You offer"));
  RunFor(Milliseconds(limits::kGiftOfferMs));
  EXPECT_EQ(TypeAs(bob_, "gift accept"),
            "Bob has not answered, so you keep the iron key.|no: no such gift is on offer");
}

TEST_F(GiftTest, AnOfferHoldsNothingAndIsCheckedAgain) {
  Type("give", {.objects = {key_, bob_}});
  Do([&] { ann_.Move(Position{-5, 0}); });
  EXPECT_EQ(TypeAs(bob_, "gift accept"), "no: Ann is not within reach");
  Do([&] {
    ann_.Move(kOrigin);
    Fill(bob_);
  });
  EXPECT_THAT(Type("gift accept"), HasSubstr("is your pack full?"));
  Do([&] { key_.Remove(); });
  EXPECT_EQ(Type("gift accept"), "no: Ann no longer has the iron key");
}

TEST_F(GiftTest, OffersAreBoundedAndNoneIsAcceptedForAnother) {
  Do([&] {
    for (int i = 0; i <= limits::kMaxGiftOffers; ++i) {
      const GameObject giver = SpawnPlayer(fmt::format("P{}", i), {1, 1});
      EXPECT_EQ(kit::Put(giver, Give(giver, "key"), bob_).ok(), i < limits::kMaxGiftOffers);
    }
  });
  TakeTold();
  EXPECT_EQ(TypeAs(bob_, "gift accept"), R"(no: say whose: "gift accept P0" or "gift accept P1")");
  EXPECT_THAT(Type("gift accept p3"), HasSubstr("from P3"));
}

}  // namespace
}  // namespace realmkeep::command
