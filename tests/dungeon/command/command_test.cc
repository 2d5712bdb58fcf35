#include "dungeon/command/command.h"

#include "dungeon/command/picture.h"
#include "dungeon/kit/commands.h"
#include "dungeon/kit/doors.h"
#include "tests/dungeon/command/command_test.h"

namespace realmkeep::command {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST_F(CommandTest, ThingsAreTakenStowedWornAndDropped) {
  Arrange([&] {
    Spawn("bag", At(1));
    Give(Spawn("chest", At(0, 1)), "sword");
    Spawn("key");
  });
  EXPECT_EQ(Type("take"), "You take the iron key.");
  EXPECT_EQ(Type("GET the Bag"), "You take the bag.");
  EXPECT_EQ(Type("open chest"), "The chest holds:\n  sword");
  EXPECT_EQ(Type("take sword from chest"), "You take the sword.");
  EXPECT_EQ(Type("put key in bag"), "You put the iron key in the bag.");
  EXPECT_EQ(Type("wield sw"), "You equip the sword.");
  EXPECT_EQ(Type("i"), "You carry:\n  bag\n    iron key\n  sword (equipped)|Health: 20/20.");
  EXPECT_EQ(Type("drop iron"), "You drop the iron key.");
  EXPECT_EQ(Type("drop key"), "no: you carry no \"key\"");
  EXPECT_EQ(Type("take chest"), "no: the chest cannot be carried");
}

TEST_F(CommandTest, ReachAndOwnershipAreCheckedWhetherAThingIsNamedOrPointedAt) {
  GameObject far, theirs;
  Arrange([&] {
    far = Spawn("coin", At(2));
    theirs = Give(Spawn("hero", At(1)), "sword");
  });
  EXPECT_EQ(Type("take coin"), "no: there is no \"coin\" within reach");
  EXPECT_EQ(Type("take sword from ann"), "no: you find no \"sword\" in Ann");
  for (const char* verb : {"take", "drop", "equip"}) {
    for (const GameObject object : {far, theirs, GameObject()}) {
      EXPECT_THAT(Type(verb, {.objects = {object}}), testing::StartsWith("no: ")) << verb;
    }
  }
  EXPECT_EQ(Type("look ann"), "Ann.");
}

TEST_F(CommandTest, ALockedDoorNeedsItsKey) {
  Arrange([&] {
    Spawn("gate", At(1));
    Spawn("wall", At(-1));
    Spawn("key", At(0, 1));
  });
  EXPECT_EQ(Type("w"), "no: the wall is in the way");
  EXPECT_EQ(Type("open"), "no: the gate is locked");
  EXPECT_EQ(Type("east"), "The gate is locked.|no: ");
  Type("take key");
  EXPECT_EQ(Type("open gate"), "You open the gate.");
  EXPECT_EQ(Type("e"), "");
  Do([&] { EXPECT_EQ(hero_.position(), (Position{1, 0})); });
}

TEST_F(CommandTest, HandlersComeBeforeTheStandardCommands) {
  On<kit::Commanded>("Gag", 0, [](const PropertyRef&, const kit::Commanded& command) {
    command.player.Tell(fmt::format("{}/{}/{}", command.verb, command.text, command.role));
    return command.verb == "say" ? Verdict::kCancel : Verdict::kAllow;
  });
  Arrange([&] { Make({"Gag"}, Place::Inside(hero_)); });
  EXPECT_EQ(Type("  SAY  a\x1b[2J b "), "say/a\\x1b[2J b/player");
  EXPECT_EQ(Type("tkae it"),
            "tkae/it/player|no: there is no command \"tkae\"; did you mean \"take\"?");
}

TEST_F(CommandTest, StatusTellsThePanelAndMenuSaysThatNoneIsOpen) {
  Arrange();
  EXPECT_THAT(Type("status"), HasSubstr("20/20"));
  EXPECT_EQ(Type("menu"), "no: no menu is open");
}

TEST_F(CommandTest, OnlyBuildersHaveTheirCommands) {
  Arrange();
  EXPECT_THAT(Type("spawn coin"), HasSubstr("there is no command"));
  EXPECT_THAT(Type("help"), Not(HasSubstr("teleport")));
  const Command builder{.role = Role::kBuilder};
  EXPECT_THAT(Type("help", builder), HasSubstr("teleport"));
  EXPECT_EQ(Type("spawn coin", builder), "You make it.");
  EXPECT_EQ(Type("teleport home:4", builder), "no: name a place, as in town:22,10");
  EXPECT_EQ(Type("teleport home:2,-1", builder), "");
  EXPECT_EQ(Type("look"), "You see:\n    coin: 1 south, 2 west");
}

TEST_F(CommandTest, TheMapShowsWhatIsInViewAndFits) {
  Arrange([&] {
    Spawn("wall", At(1));
    Spawn("wall", At(2));
  });
  Do([&] {
    EXPECT_EQ(DrawView(hero_, 2, {.colored = false}),
              "[home 0,0]\n.....\n.....\n..@#\n.....\n.....\n");
    EXPECT_EQ(DrawView(hero_, 9, {.columns = 3, .rows = 4}),
              "[home 0,0]\n.\x1b[38;5;196m@\x1b[0m#\n");
  });
}

}  // namespace
}  // namespace realmkeep::command
