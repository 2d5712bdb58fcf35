// How words name things, for every verb.

#include "tests/dungeon/command/command_test.h"

namespace realmkeep::command {
namespace {

using testing::HasSubstr;
using testing::Not;

class NamingTest : public CommandTest {
 protected:
  NamingTest() {
    prototypes["hero"]["Container"] = "capacity: 20";
    prototypes["trinket"] = {{"Portable", ""}};
    prototypes["coin"]["Stack"] = "count: 10 max: 100";
  }

  GameObject Called(const std::string& name, GameObject thing) {
    EXPECT_OK(Set<Name>(thing, fmt::format("text: \"{}\"", name)));
    return thing;
  }
};

TEST_F(NamingTest, AnyNameWorksAsItIsShownAndInAnyCase) {
  const std::pair<const char*, const char*> names[] = {
      {"Épée", "éPÉE"},
      {"Меч", "меч"},
      {"Straße", "STRASSE"},
      {"İksir", "iksir"},
      {"Işık", "ışık"},
      {"ruby", "rubies"},
      {"Ωmega", "ωm"},
      {"all", "all"},
      {"The One Ring", "the one ring"},
      {"7 of hearts", "7 of hearts"},
      {"2.5 kg weight", "2.5 kg weight"},
      {"ship in a bottle", "ship in a bottle"},
      {"letter from home", "letter from home"},
      {"map to Bob", "map to bob"},
      {"jack-o'-lantern (lit)", "Jack-o’-lantern  (lit)"},
      {"half-moon", "moon"}};
  Arrange([&] {
    Give(hero_, "bag");
    Give(hero_, "sword");
  });
  for (const auto& [name, typed] : names) {
    SCOPED_TRACE(name);
    GameObject thing;
    Do([&] { thing = Called(name, Spawn("trinket")); });
    for (const char* line : {"take {}", "put {} in bag", "take {} from bag", "drop {}"}) {
      EXPECT_THAT(
          Type(fmt::format(fmt::runtime(line), typed)),
          testing::AllOf(testing::StartsWith("You "), HasSubstr(name), Not(HasSubstr("|"))));
    }
    Do([&] { thing.Remove(); });
  }
}

TEST_F(NamingTest, ALabelNamesTheOneThatHasIt) {
  Arrange([&] {
    for (const char* item : {"sword", "sword", "coin"}) Give(hero_, item);
  });
  Type("equip sword");
  Type("split 3 coins");
  EXPECT_EQ(Type("drop coin (3)"), "You drop 3 coins.");
  EXPECT_EQ(Type("drop sword (equipped)"), "You drop the sword.");
  EXPECT_EQ(Type("i"), "You carry:\n  sword\n  coin (7)|Health: 20/20.");
}

TEST_F(NamingTest, APlayerNamedLikeAThingGetsNothingByMistake) {
  Arrange([&] {
    SpawnPlayer("bag", {1, 0});
    SpawnPlayer("Elderberry", {0, 1});
    Called("elder", Spawn("wall", At(-1)));
    Give(hero_, "sword");
  });
  EXPECT_THAT(Type("put sword in bag"), HasSubstr("no: bag is a player"));
  EXPECT_EQ(Type("give sword to elder"), "no: say which: the elder or Elderberry");
  GameObject own;
  Do([&] {
    Spawn("bag");
    own = Give(hero_, "bag");
  });
  EXPECT_EQ(Type("put sword in bag"), "You put the sword in the bag.");
  Do([&] { EXPECT_EQ(own.children().size(), 1); });
}

TEST_F(NamingTest, AWholeNameComesBeforeAWordAndThatBeforeAPrefix) {
  Arrange([&] {
    for (const char* name : {"keystone", "iron key", "key"}) Called(name, Give(hero_, "trinket"));
  });
  EXPECT_EQ(Type("drop key"), "You drop the key.");
  EXPECT_EQ(Type("drop key"), "You drop the iron key.");
  EXPECT_EQ(Type("drop key"), "You drop the keystone.");
}

TEST_F(NamingTest, PartingWithUnlikeThingsAsksAndTheAnswerSettlesIt) {
  Arrange([&] {
    Give(hero_, "key");
    Called("brass key", Give(hero_, "key"));
    Give(Give(hero_, "bag"), "coin");
    Give(hero_, "bag");
    SpawnPlayer("Bob", {1, 0});
    SpawnPlayer("Bodo", {0, 1});
  });
  EXPECT_EQ(Type("drop key"), "no: say which: the iron key or the brass key");
  EXPECT_EQ(Type("drop bag"), "no: say which: 1.bag or 2.bag");
  EXPECT_THAT(Type("give brass key to bo"), HasSubstr("no: say which: Bo"));
  EXPECT_EQ(Type("drop 3.bag"), "no: you carry no \"3.bag\"");
  EXPECT_EQ(Type("drop second bag"), "You drop the bag.");
  EXPECT_EQ(Type("drop 2 keys"), "You drop the iron key.|You drop the brass key.");
  EXPECT_EQ(Type("i"), "You carry:\n  bag\n    coin (10)|Health: 20/20.");
}

TEST_F(NamingTest, WhatIsWieldedGoesLastAndNotWithAll) {
  Arrange([&] {
    for (const char* item : {"sword", "sword", "sword", "sword", "key"}) Give(hero_, item);
  });
  Type("equip sword");
  EXPECT_EQ(Type("drop sword"), "You drop the sword.");
  EXPECT_EQ(Type("drop swords"), "You drop the sword.|You drop the sword.");
  EXPECT_EQ(Type("drop all"), "You drop the iron key.");
  EXPECT_EQ(Type("drop all"), "no: there is nothing to drop");
  EXPECT_EQ(Type("i"), "You carry:\n  sword (equipped)|Health: 20/20.");
}

TEST_F(NamingTest, AnAmountIsMetExactlyOrRefused) {
  Arrange([&] { EXPECT_OK(Set<Property<proto::Stack>>(Give(hero_, "coin"), "count: 40")); });
  const std::pair<const char*, const char*> cases[] = {
      {"drop 41 coins", "no: there are only 40 coins"},
      {"drop 99999999999999999999 coins", "no: there are only 40 coins"},
      {"drop 0 coins", "no: the amount must be at least 1"},
      {"drop -2 coins", "no: the amount must be at least 1"},
      {"drop a coin", "You drop 1 coin."},
      {"drop twenty-one coins", "You drop 21 coins."},
      {"drop 3 of my coins", "You drop 3 coins."},
      {"drop coins 2", "You drop 2 coins."},
      {"drop all the coins", "You drop 13 coins."},
      {"take two coins", "You take 2 coins."},
      {"look", "You see:\n    coin (38): here"}};
  for (const auto& [line, told] : cases) EXPECT_EQ(Type(line), told) << line;
}

TEST_F(NamingTest, AllIsWhatLiesLoose) {
  Arrange([&] {
    Give(Spawn("chest", At(1)), "sword");
    Give(Spawn("bag"), "coin");
    Spawn("key", At(0, 1));
  });
  EXPECT_EQ(Type("take all"), "You take the bag.|You take the iron key.");
  EXPECT_EQ(Type("take all from chest"), "You take the sword.");
  EXPECT_EQ(Type("put all in bag"), "You put the iron key in the bag.|The bag has no room.");
}

TEST_F(NamingTest, ADeclaredCommandGetsAmountsOnlyIfItAsksForThem) {
  Script(R"(
    realm.command("burn", { arguments = { "carried" } }, function(player, it) player:tell(it:the()) end)
    realm.command("send", { arguments = {
      { "carried", several = true, optional = true }, { "text", optional = true, after = "saying" } },
    }, function(player, lots)
      for item, count in pairs(lots or {}) do player:tell(item:counted(count)) end
    end))");
  GameObject coins;
  Arrange([&] {
    coins = Give(hero_, "coin");
    Give(hero_, "key");
    Give(hero_, "key");
  });
  EXPECT_EQ(Type("burn 2 coins"), "no: name one whole thing, with no amount");
  EXPECT_EQ(Type("burn 10 coins"), "10 coins");
  EXPECT_EQ(Type("send 2 coins saying hi"), "2 coins");
  EXPECT_EQ(Type("send keys"), "1 iron key|1 iron key");
  EXPECT_EQ(Type("send 4", {.objects = {coins}}), "4 coins");
  EXPECT_EQ(Type("send kyes saying hi"), "no: you carry no \"kyes\"");
}

TEST_F(NamingTest, LookListsNoTilesAndARepeatedFixtureOnce) {
  prototypes["floor"] = {{"Name", "text: 'floor'"}, {"Sprite", ""}};
  prototypes["lava"] = {{"Name", "text: 'lava'"}, {"Player", ""}};
  Arrange([&] {
    for (int i = 0; i < 20; ++i) {
      Spawn("floor", At(1));
      Spawn("lava", At(2));
    }
    Spawn("sword", At(4));
  });
  EXPECT_EQ(Type("look"), "You see:\n    lava: 2 east\n    sword: 4 east");
}

}  // namespace
}  // namespace realmkeep::command
