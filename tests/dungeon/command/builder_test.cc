#include "dungeon/events.h"
#include "realm/world/assignment.h"
#include "tests/dungeon/command/command_test.h"

namespace realmkeep::command {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class BuilderTest : public CommandTest {
 protected:
  BuilderTest() {
    Script("realm.property('Mind', { n = 1, rate = 0.5, mood = 'calm', on = false, likes = {} })");
    prototypes["trigger"] = {{"Mind", ""}};
    logic.parse_assignment = ParseAssignment;
  }

  std::string Build(std::string_view line, std::vector<GameObject> objects = {}) {
    return Type(line, {.role = Role::kBuilder, .objects = std::move(objects)});
  }
};

TEST_F(BuilderTest, PlayersHaveNoneOfTheirCommands) {
  Arrange([&] { Spawn("coin"); });
  for (const char* line :
       {"inspect coin", "set coin Stack.count=9", "move coin here", "remove coin"}) {
    EXPECT_THAT(Type(line), HasSubstr("there is no command")) << line;
  }
}

TEST_F(BuilderTest, AThingIsInspectedByNameByPointingOrById) {
  GameObject trigger;
  std::string id, far_id;
  Arrange([&] {
    trigger = Give(Spawn("chest", At(5)), "trigger");
    id = trigger.id().ToString();
    far_id = Spawn("coin", At(90)).id().ToString();
  });
  const std::string told = Build("inspect trigger");
  EXPECT_THAT(told, AllOf(HasSubstr("trigger: prototype trigger, id " + id + "\n  in the chest ("),
                          HasSubstr("at home:5,0\n"),
                          HasSubstr(R"(Mind: likes={}, mood="calm", n=1, on=false, rate=0.5)")));
  EXPECT_EQ(Build("inspect", {trigger}), told);
  EXPECT_THAT(Build("inspect chest"), HasSubstr("holds trigger (" + id));
  EXPECT_THAT(Build("inspect"), HasSubstr("Ann: prototype hero"));
  EXPECT_EQ(Build("inspect coin"), "no: you see no \"coin\"");
  EXPECT_THAT(Build("inspect " + far_id), HasSubstr("at home:90,0"));
}

TEST_F(BuilderTest, FieldsAndPropertiesAreSet) {
  GameObject key;
  Arrange([&] { key = Spawn("key", At(4)); });
  EXPECT_EQ(Build("set iron key Name.text = old key=2"), "You change the iron key.");
  EXPECT_EQ(Build("set Mind.likes={ cats = [1, 2] }", {key}), "You change the old key=2.");
  Build("set key Portable=false");
  EXPECT_THAT(Build("inspect key"),
              AllOf(HasSubstr(R"(likes={"cats":[1,2]})"), Not(HasSubstr("Portable"))));
  const std::string before = Snapshot();
  EXPECT_EQ(Build("set key Stack.count=0"), "no: Stack.count: count must be at least 1");
  EXPECT_EQ(Build("set key Helth.max=1"),
            "no: unknown property \"Helth\"; did you mean \"Health\"?");
  for (const char* line : {"set", "set key", "set Name.text=x", "set ="}) {
    EXPECT_THAT(Build(line), HasSubstr("no: say what to change")) << line;
  }
  EXPECT_EQ(Snapshot(), before);
}

TEST_F(BuilderTest, ThingsAreMovedAsByAnAdmin) {
  Witness<Moved>([](const Moved& move) { return move.cause == Cause::kAdmin ? "admin" : "other"; });
  GameObject key, chest;
  Arrange([&] {
    Make({"Witness"});
    key = Spawn("key", At(4));
    chest = Spawn("chest", At(0, 3));
    Spawn("wall", At(-2));
  });
  const auto expect_at = [&](const Place& place) {
    Do([&] { EXPECT_TRUE(key.place() == place); });
  };
  EXPECT_EQ(Build("move iron key to 2, -1"), "You move the iron key.");
  expect_at(At(2, -1));
  EXPECT_EQ(TakeHeard(), Names{"admin"});
  EXPECT_EQ(Build("move key into the chest"), "You move the iron key.");
  Do([&] { EXPECT_TRUE(key.parent() == chest); });
  EXPECT_THAT(Build("move chest into key"), HasSubstr("cannot go inside itself"));
  EXPECT_EQ(Build("move here", {key}), "You move the iron key.");
  expect_at(kOrigin);
  EXPECT_THAT(Build("move key to -2,0"), HasSubstr("no: the move was cancelled by Obstacle of"));
  for (const char* line : {"move", "move key", "move here", "move key to 3 45", "move key into"}) {
    EXPECT_THAT(Build(line), HasSubstr("no: say what and where")) << line;
  }
  expect_at(kOrigin);
}

TEST_F(BuilderTest, AnythingIsRemovedButAPlayerAndWhatHoldsOne) {
  GameObject coin;
  Arrange([&] {
    coin = Spawn("coin", At(3));
    ASSERT_TRUE(SpawnPlayer("Bob", {0, 1}).Move(Place::Inside(Give(Spawn("chest", At(2)), "bag"))));
  });
  EXPECT_EQ(Build("remove"), "no: say what: remove THING");
  EXPECT_EQ(Build("remove bob"), "no: Bob is a player, and cannot be removed");
  EXPECT_EQ(Build("remove chest"), "no: the chest holds a player, and cannot be removed");
  EXPECT_EQ(Build("remove coin"), "You remove the coin.");
  EXPECT_EQ(Build("remove", {coin}), "no: that is not here");
}

}  // namespace
}  // namespace realmkeep::command
