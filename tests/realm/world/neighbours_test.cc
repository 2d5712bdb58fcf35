#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/realm/world/scratch_world.h"

namespace realmkeep {
namespace {

class NeighboursTest : public ScratchWorld {
 protected:
  NeighboursTest() { Write("prototypes/p.toml", "[x]"); }

  // It is two cells wide and high.
  void WriteRoom(const std::string& name, std::string_view neighbour) {
    Write("dungeons/" + name + ".toml",
          fmt::format("legend.x = 'x'\nlayer = [{{ map = \"x \\n x\" }}]\n{}", neighbour));
  }

  void WriteTiled(const std::string& path, int tile = 8) {
    Write(path, fmt::format("<map width='3' height='2' tilewidth='{0}' tileheight='{0}'/>", tile));
  }

  static Lines NeighboursIn(const World& world, const std::string& name) {
    Lines lines;
    for (const auto& [dungeon, origin, area] : world.plans.at(name).environment.neighbours) {
      lines.push_back(fmt::format("{} {}", dungeon, area.ToString()));
    }
    return lines;
  }
};

TEST_F(NeighboursTest, ASideAndAShiftPlaceTheNeighbourAndItsGround) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"side = 'east'", "b 2,0 to 3,1"},
      {"side = 'west'\nshift = 1", "b -2,1 to -1,2"},
      {"side = 'north'\nshift = -1", "b -1,-2 to 0,-1"},
      {"side = 'south'", "b 0,2 to 1,3"},
      {"at = [2, 2]", "b 2,2 to 3,3"}};
  for (const auto& [place, area] : cases) {
    WriteRoom("a", fmt::format("[[neighbour]]\ndungeon = 'b'\n{}", place));
    WriteRoom("b", "");
    const std::string advice = Diagnostics().at(0);
    EXPECT_THAT(advice, testing::HasSubstr("nobody can walk back over this edge"));
    WriteRoom("b", advice.substr(advice.find('\n')));

    const World world = ReadClean();
    EXPECT_EQ(NeighboursIn(world, "a"), Lines{std::string(area)});
    const DungeonPlan& plan = world.plans.at("a");
    ASSERT_EQ(plan.ahead.placements.size(), 2);
    EXPECT_EQ(plan.ahead.placements[0].at, plan.environment.neighbours[0].origin);
    EXPECT_EQ(world.objects, 4);
  }
}

TEST_F(NeighboursTest, ADungeonThatIsReadAloneHasTheSameAndFollowsTheirEdits) {
  WriteRoom("a", "[[neighbour]]\ndungeon = 'b'\nside = 'east'");
  WriteRoom("b", "");
  const World alone = Read({.wanted = [](std::string_view name) { return name == "a"; }});
  EXPECT_EQ(alone.plans.size(), 1);
  EXPECT_EQ(alone.plans.at("a").environment, Read().plans.at("a").environment);
  EXPECT_FALSE(HasChanged(directory_, alone.plans.at("a").source));
  WriteRoom("b", "# edited");
  EXPECT_TRUE(HasChanged(directory_, alone.plans.at("a").source));
}

TEST_F(NeighboursTest, MistakesAreNamed) {
  WriteRoom("b", "");
  Write("dungeons/void.toml", "");
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"dungeon = 'b'", R"(needs a "side")"},
      {"dungeon = 'b'\nside = 'esat'", R"(did you mean "east"?)"},
      {"dungeon = 'a'\nside = 'east'", "its own neighbour"},
      {"dungeon = 'void'\nside = 'east'", "as it has no bounds"},
      {"dungeon = 'b'\nside = 'east'\nshift = 99", "along none of this dungeon's edges"}};
  for (const auto& [keys, message] : cases) {
    WriteRoom("a", fmt::format("[[neighbour]]\n{}", keys));
    EXPECT_THAT(Diagnostics(), testing::ElementsAre(testing::HasSubstr(message)));
  }
}

TEST_F(NeighboursTest, AWorldFileJoinsTheMapsThatItListsOrMatches) {
  for (const char* name : {"m-0-0", "m-1-0", "m-9-9"})
    WriteTiled(fmt::format("dungeons/{}.tmx", name));
  WriteTiled("maps/hill.tmx");
  Write("dungeons/hill.toml", "tiled = '../maps/hill.tmx'");
  Write("dungeons/all.world", R"json({"maps": [{"fileName": "../maps/hill.tmx", "x": 8, "y": -16}],
    "patterns": [{"regexp": "m-(\\d+)-(\\d+)\\.tmx", "multiplierX": 24, "multiplierY": 16}]})json");
  const World world = ReadClean();
  EXPECT_EQ(NeighboursIn(world, "m-0-0"), (Lines{"hill 1,-2 to 3,-1", "m-1-0 3,0 to 5,1"}));
  EXPECT_EQ(NeighboursIn(world, "m-9-9"), Lines{});
}

TEST_F(NeighboursTest, NoWorldFileKeepsAWorldFromLoading) {
  WriteTiled("dungeons/a.tmx");
  WriteTiled("dungeons/b.tmx", 16);
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"{", "not valid JSON"},
      {R"({"maps": [{"fileName": "gone.tmx"}]})", "is no dungeon"},
      {R"({"maps": [{"fileName": "a.tmx"}, {"fileName": "b.tmx", "x": 24}]})", "differ in size"},
      {R"({"patterns": [{"regexp": "("}]})", "this pattern has"}};
  for (const auto& [text, message] : cases) {
    Write("dungeons/all.world", std::string(text));
    EXPECT_THAT(Diagnostics(), testing::Contains(testing::HasSubstr(message)));
    EXPECT_FALSE(Read().has_errors()) << text;
  }
}

}  // namespace
}  // namespace realmkeep
