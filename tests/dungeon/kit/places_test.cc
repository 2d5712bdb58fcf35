// Steps, edges, areas and light.

#include <set>

#include "dungeon/kit/area.h"
#include "dungeon/kit/barrier.h"
#include "dungeon/kit/facing.h"
#include "dungeon/kit/light.h"
#include "dungeon/kit/paths.h"
#include "dungeon/kit/pursuit.h"
#include "dungeon/kit/sight.h"
#include "dungeon/kit/spawner.h"
#include "tests/dungeon/command/command_test.h"

namespace realmkeep::kit {
namespace {

class PlacesTest : public command::CommandTest {
 protected:
  PlacesTest() {
    prototypes["lamp"] = {{"Portable", ""}, {"Light", "radius: 2"}};
    prototypes["rat"] = {{"Obstacle", ""}, {"Health", ""}};
    prototypes["hero"]["Facing"] = "";
  }

  // Where it ends.
  std::string Walk(std::initializer_list<std::string_view> steps) {
    for (const std::string_view step : steps) Type(step);
    Position at;
    Do([&] { at = hero_.position(); });
    return at.ToString();
  }

  // Three cells wide and high, with the same of "east" beside it, which has a wall on its 0,1.
  void BuildBesideEast() {
    DungeonPlan plan{.bounds = Bounds{-2, -1, 0, 1}};
    plan.environment.neighbours = {{"east", {1, -1}, {1, -1, 3, 1}}};
    plan.ahead = {{{"wall"}, {"rat"}}, {{0, {1, 1}}, {1, {1, 0}}}};
    Build(plan);
    Arrange();
  }
};

TEST_F(PlacesTest, ABarrierBarsItsSidesAndNoOthers) {
  Arrange([&] { EXPECT_OK(Set<Barrier>(Make({}, At(1)), "no_entry: 'w' no_exit: 'n'")); });
  EXPECT_EQ(Type("e"), "no: you cannot go that way");
  EXPECT_EQ(Walk({"n", "e", "s"}), "1,0,0");
  EXPECT_EQ(Walk({"n"}), "1,0,0");
  EXPECT_EQ(Walk({"w"}), "0,0,0");
  Do([&] {
    EXPECT_EQ(hero_.Move(At(1)).veto().property, "Barrier");
    EXPECT_EQ(FindPath(hero_, {1, 0})->size(), 3);
    EXPECT_TRUE(hero_.Move(At(1), Cause::kAdmin));
    EXPECT_THAT(Set<Barrier>(hero_, "no_exit: 'up'"), IsRefusal("the letters n, s, e and w"));
  });
}

TEST_F(PlacesTest, DiagonalStepsAreNoCommandsUnlessTheWorldHasThem) {
  Arrange();
  EXPECT_EQ(Walk({"ne"}), "0,0,0");
  EXPECT_THAT(Type("help"), testing::Not(testing::HasSubstr("ne, nw")));
  Do([&] { EXPECT_EQ(FindPath(hero_, {3, 3})->size(), 6); });
}

TEST_F(PlacesTest, ADiagonalStepCutsNoCorner) {
  logic.manners.diagonal_steps = true;
  Arrange([&] {
    Spawn("wall", At(1));
    EXPECT_OK(Set<Barrier>(Make({}, At(-1, 1)), "no_entry: 'n'"));
  });
  EXPECT_EQ(Walk({"ne", "se", "sw"}), "0,0,0");
  EXPECT_EQ(Walk({"nw", "southeast"}), "0,0,0");
  EXPECT_THAT(Type("help"), testing::HasSubstr("ne, nw"));
  Do([&] {
    EXPECT_EQ(*FindPath(hero_, {2, -2}), (std::vector<Position>{{0, -1}, {1, -2}, {2, -2}}));
  });
}

TEST_F(PlacesTest, AChaserGainsNoSpeedOnTheDiagonal) {
  logic.manners.diagonal_steps = true;
  prototypes["rat"]["Chase"] = "sight: 12 every_ms: 100";
  GameObject straight, slanting;
  Arrange([&] {
    straight = Spawn("rat", At(-10));
    slanting = Spawn("rat", At(10, 10));
  });
  RunFor(Milliseconds(710));
  Do([&] {
    EXPECT_EQ(straight.position(), (Position{-3, 0}));
    EXPECT_EQ(slanting.position(), (Position{5, 5}));
  });
}

TEST_F(PlacesTest, ACreatureFacesTheWayOfItsLastStepThoughThatWasBlocked) {
  Arrange([&] { Spawn("wall", At(-1)); });
  Type("w");
  Do([&] {
    EXPECT_EQ(hero_.Get<Facing>()->direction(), "w");
    hero_.Move(At(0, -1));
    EXPECT_EQ(hero_.Get<Facing>()->direction(), "n");
  });
}

TEST_F(PlacesTest, AStepOverAnEdgeIsATransferUnlessTheGroundAheadBlocks) {
  BuildBesideEast();
  Restart();
  Do([&] { hero_ = core().Objects().at(0); });
  EXPECT_EQ(Walk({"s", "e", "s", "n"}), "0,0,0");
  EXPECT_THAT(sent, testing::IsEmpty());
  Type("e");
  ASSERT_EQ(sent.size(), 1);
  const proto::Traveller& traveller = sent[0].traveller();
  EXPECT_EQ((Position{traveller.x(), traveller.y()}), (Position{0, 1}));
  EXPECT_EQ(traveller.stepped_from().dungeon(), "home");
}

TEST_F(PlacesTest, OneWhoStepsOverAnEdgeIsSentBackIfAnythingIsInTheWay) {
  BuildBesideEast();
  Type("e");
  proto::Delivery step = sent.at(0);
  step.mutable_traveller()->mutable_stepped_from()->set_dungeon("west");
  for (const auto& [blocker, departures] : {std::pair("wall", 2), {"rat", 3}, {"coin", 3}}) {
    GameObject there;
    Do([&, blocker = blocker] {
      there = Spawn(blocker, At(0, 1));
      EXPECT_OK(core().travel.Arrive(step).status());
    });
    Do([&] { there.Remove(); });
    EXPECT_EQ(sent.size(), departures) << blocker;
  }
  EXPECT_FALSE(sent.back().traveller().has_stepped_from());
}

TEST_F(PlacesTest, ASpawnerWithAnAreaKeepsItsCountThere) {
  Do([&] {
    Spawn("wall", At(41, 1));
    const GameObject den = Make({}, At(40));
    EXPECT_OK(Set<Area>(den, "width: 3 height: 2 rows: ['.##', '###']"));
    EXPECT_OK(Set<Spawner>(den, "prototype: 'rat' count: 100"));
  });
  RunFor(Milliseconds(1));
  std::set<Position> cells;
  Do([&] {
    for (const GameObject object : core().Objects()) {
      if (object.prototype() == "rat") cells.insert(object.position());
    }
  });
  EXPECT_EQ(cells, (std::set<Position>{{41, 0}, {42, 0}, {40, 1}, {42, 1}}));
}

TEST_F(PlacesTest, InTheDarkOneSeesWhatIsLitOrBeside) {
  Build({.environment = {.light = Environment::Light::kDark}});
  Arrange([&] {
    const auto sees = [&](Position cell) {
      const bool can_see = CanSee(core(), kOrigin, cell, 9);
      EXPECT_EQ(std::ranges::count(FieldOfView(core(), kOrigin, 9), cell), can_see ? 1 : 0);
      return can_see;
    };
    EXPECT_TRUE(sees({1, 1}) && !sees({2, 0}));
    const GameObject lamp = Spawn("lamp", At(6));
    EXPECT_TRUE(sees({4, 0}) && sees({8, 0}) && !sees({3, 0}) && !sees({8, 2}));
    Spawn("wall", At(6, 1));
    EXPECT_FALSE(sees({6, 2}));

    lamp.Move(Place::Inside(hero_));
    EXPECT_TRUE(sees({2, 0}) && !sees({4, 0}));
    lamp.Move(Place::Inside(Give(hero_, "bag")));
    EXPECT_FALSE(sees({2, 0}));
    lamp.Move(Place::Inside(Spawn("chest", At(1))));
    EXPECT_FALSE(sees({2, 0}));
  });
}

TEST_F(PlacesTest, LookListsWhatHasAProgramsOwnLight) {
  prototypes.erase("lamp");
  Define("Light");
  Arrange([&] { EXPECT_OK(Set<Name>(Make({"Light"}, At(1)), "text: 'beacon'")); });
  EXPECT_THAT(Type("look", {.sight = 3}), testing::HasSubstr("beacon"));
}

TEST_F(PlacesTest, TilesThatAreAlikeShareOneStateUntilOneIsWritten) {
  proto::Name name;
  name.set_text("brick");
  const Patch named = Patch::Of(*core().catalog->types().Find("Name"), name, FieldBit(1));
  Build({.specs = {{.prototype = "wall", .patches = {named}}},
         .placements = {{0, {0, 0}}, {0, {1, 0}}, {0, {2, 0}}}});
  const auto expect_two_alike = [&] {
    EXPECT_EQ(core().table[0].own.get(), core().table[2].own.get());
    EXPECT_EQ(core().Handle(0).Get<Name>()->text(), "brick");
    EXPECT_EQ(core().Handle(1).Get<Name>()->text(), "cracked");
  };
  Do([&] {
    EXPECT_EQ(core().table[1].own.holders(), 3);
    core().Handle(1).Get<Name>().Edit().set_text("cracked");
    expect_two_alike();
  });
  Restart();
  Do(expect_two_alike);
}

}  // namespace
}  // namespace realmkeep::kit
