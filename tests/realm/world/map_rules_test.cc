#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/realm/world/scratch_world.h"

namespace realmkeep {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class MapRulesTest : public ScratchWorld {
 protected:
  MapRulesTest() {
    Write("prototypes/p.toml", "[wall]\nObstacle = {}\n[den]\nSpawner.prototype = 'wall'");
    Write("dungeons/b.toml", "");
    Write("t.png", "");
  }

  void WriteMap(std::string_view body) {
    Write("dungeons/a.tmx", fmt::format(R"(<map width="3" height="1" tilewidth="10" tileheight="10">
<tileset firstgid="1" name="land" tilewidth="10" tileheight="10" columns="4"><image source="../t.png"/>
<tile id="2"><properties><property name="kind" value="lava"/></properties></tile></tileset>
{}</map>)",
                                        body));
  }

  void WriteObject(std::string_view object) {
    WriteMap(fmt::format("<objectgroup name='Things'><object {}</object></objectgroup>", object));
  }

  // Without the Sprite's fields that every tile has.
  Lines Meanings() const {
    Lines lines = Objects();
    for (std::string& line : lines) {
      if (const size_t from = line.find("image:"); from != std::string::npos) {
        line.erase(from, line.find("height: 10") + sizeof("height: 10") - 1 - from);
      }
    }
    return lines;
  }

  // Does as the one warning says.
  void FollowAdvice() {
    const Lines warnings = Diagnostics();
    ASSERT_EQ(warnings.size(), 1);
    const std::string& advice = warnings.front();
    Write(advice.find("in tiled.lua:") != std::string::npos ? "tiled.lua" : "tiled.toml",
          advice.substr(advice.find('\n')));
  }
};

constexpr std::string_view kRow = R"(<group name="Upstairs"><layer name="Roof 2" class="top">
<data encoding="csv">1,2,3</data></layer></group>)";

constexpr std::string_view kWarp = R"(type="Warp" x="10" width="20" height="10"><properties>
<property name="destMap" value="b"/><property name="destX" value="4"/>
<property name="destY" type="int" value="5"/></properties>)";

TEST_F(MapRulesTest, EachConditionPicksItsThings) {
  WriteMap(kRow);
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"layer = 'roof*'", "012"},  {"layer = ['x', 'Upstairs']", "012"},
      {"class = 'top'", "012"},    {"tileset = 'land'\ntile = [0, 2]", "02"},
      {"property = 'kind'", "2"},  {"property = { kind = 'LAVA' }", "2"},
      {"map = 'a'\ntile = 1", "1"}};
  for (const auto& [conditions, columns] : cases) {
    Write("tiled.toml", fmt::format("[[rule]]\n{}\nopaque = true", conditions));
    std::string opaque;
    for (const std::string& line : Objects()) {
      if (line.find("Opaque") != std::string::npos) opaque += line.front();
    }
    EXPECT_EQ(opaque, columns) << conditions;
  }
}

TEST_F(MapRulesTest, TheLaterOfTwoRulesWins) {
  WriteMap(kRow);
  Write("tiled.toml", R"(rule = [
    { solid = true, hidden = true },
    { tile = 0, solid = false, prototype = "wall" },
    { tile = 1, hidden = false, overhead = true },
    { tile = 2, ignore = true }])");
  EXPECT_EQ(Meanings(),
            (Lines{"0,0,0 wall -Obstacle", "1,0,0 _ Obstacle{} Sprite{ overhead: true}"}));
}

TEST_F(MapRulesTest, AShapeFillsItsCellsOrKnowsItsAreaOrBarsItsEdges) {
  WriteObject("x='10' y='0'><polygon points='0,0 22,0 0,22'/>");
  const auto with = [&](std::string_view effects) {
    Write("tiled.toml", fmt::format("[[rule]]\n{}", effects));
    return Objects();
  };
  EXPECT_EQ(with("solid = true"),
            (Lines{"1,0,0 _ Obstacle{}", "2,0,0 _ Obstacle{}", "1,1,0 _ Obstacle{}"}));
  EXPECT_EQ(with("Spawner.count = 9"),
            Lines{R"(1,0,0 _ Area{width: 2 height: 2 rows: "##" rows: "#."} Spawner{count: 9})"});
  EXPECT_EQ(with("prototype = 'wall'\nshape = 'anchor'"), Lines{"1,0,0 wall"});

  WriteObject("x='9' y='1'><polyline points='0,0 20,0 20,10'/>");
  EXPECT_EQ(with("solid = true"), (Lines{R"(1,0,0 _ Barrier{no_entry: "n" no_exit: "n"})",
                                         R"(2,0,0 _ Barrier{no_entry: "n" no_exit: "n"})",
                                         R"(3,0,0 _ Barrier{no_entry: "w" no_exit: "w"})"}));
}

TEST_F(MapRulesTest, AShapeInALayerThatCollidesBlocksAllOfItsCells) {
  for (const char* name : {"collides", "Obstacle"}) {
    WriteMap(fmt::format(R"(<objectgroup><properties><property name="{}" type="bool" value="true"/>
      </properties><object width="20" height="10"/></objectgroup>)",
                         name));
    EXPECT_EQ(Objects(), (Lines{"0,0,0 _ Obstacle{}", "1,0,0 _ Obstacle{}"})) << name;
  }
}

TEST_F(MapRulesTest, AWarpToAMissingMapIsLeftOutAndSoIsAFieldWithoutItsProperty) {
  WriteObject(absl::StrReplaceAll(std::string(kWarp), {{"\"b\"", "\"gone.tmx\""}}));
  Write("tiled.toml", "[[rule]]\nPortal.dungeon = '{destMap}'\nName.text = '{title}'");
  EXPECT_THAT(Diagnostics(),
              ElementsAre(HasSubstr(R"(no property "title", so the rule on line 3 of tiled.toml)"),
                          HasSubstr(R"(warning: this warp is left out, as there is no dungeon)")));
}

TEST_F(MapRulesTest, TheRulesThatCheckPrintsMendWhatItWarnsOf) {
  WriteMap(R"(<layer name="Collision"><data encoding="csv">0,2,0</data></layer>)");
  EXPECT_THAT(Diagnostics(), ElementsAre(HasSubstr("looks like collision, but blocks nothing")));
  FollowAdvice();
  EXPECT_EQ(Objects(), Lines{"1,0,0 _ Obstacle{}"});

  const Lines warps{R"(1,0,0 _ Portal{dungeon: "b" at: 4 at: 5})",
                    R"(2,0,0 _ Portal{dungeon: "b" at: 4 at: 5})"};
  Write("tiled.toml", "");
  WriteObject(kWarp);
  FollowAdvice();
  EXPECT_EQ(Objects(), warps);

  Write("tiled.toml", "");
  WriteObject(R"(x="10" width="20" height="10"><properties>
    <property name="act1" value="transition_teleport b.tmx,4,5,0.3"/>
    <property name="act0" value="set_variable faint:a.tmx 1 1"/></properties>)");
  FollowAdvice();
  EXPECT_EQ(Objects(), warps);

  WriteObject("type='den' width='30' height='10'>");
  FollowAdvice();
  EXPECT_EQ(Objects(), Lines{"0,0,0 den Area{width: 3 height: 1}"});
}

TEST_F(MapRulesTest, AWarpToANamedObjectGetsRulesForBothEnds) {
  WriteMap(R"(<objectgroup name="Warps"><object name="well" x="20"/><object type="WARP"><properties>
    <property name="DEST_MAP" value="a"/><property name="DEST_NAME" value="well"/>
    </properties></object></objectgroup>)");
  const std::string advice = Diagnostics().back();
  Write("tiled.toml", advice.substr(advice.find('\n')));
  EXPECT_EQ(Objects(), (Lines{R"(2,0,0 _ Marker{name: "well"})",
                              R"(0,0,0 _ Portal{dungeon: "a" to: "well"})"}));
}

TEST_F(MapRulesTest, ASpawnerWithoutASizeInTheCornerHasTheWholeMap) {
  WriteObject(R"(><properties><property name="mob" type="class"><properties>
    <property name="kind" value="wall"/></properties></property></properties>)");
  Write("tiled.toml", "[[rule]]\nSpawner.prototype = '{mob.kind}'");
  EXPECT_EQ(Objects(), Lines{R"(0,0,0 _ Area{width: 3 height: 1} Spawner{prototype: "wall"})"});
  Write("tiled.toml", "[[rule]]\nSpawner.prototype = '{mob.kind}s'");
  EXPECT_THAT(Diagnostics(),
              ElementsAre(HasSubstr(R"(no prototype "walls"; did you mean "wall"?)")));
}

TEST_F(MapRulesTest, AWarningEndsOnceARuleSaysNo) {
  WriteMap(fmt::format(R"(<layer name="Walls"><data encoding="csv">1,0,0</data></layer>
    <objectgroup><object {}</object></objectgroup>)",
                       kWarp));
  EXPECT_EQ(Diagnostics().size(), 2);
  Write("tiled.toml",
        "rule = [{ layer = 'Walls', solid = false }, { class = 'warp', Portal = false }]");
  EXPECT_THAT(Diagnostics(), IsEmpty());
}

TEST_F(MapRulesTest, MistakesInRulesAreNamedWhereTheyStand) {
  WriteMap(kRow);
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"soild = true", R"(2:1: unknown key "soild"; did you mean "solid"?)"},
      {"Protal.to = 'x'", R"(unknown property "Protal"; did you mean "Portal"?)"},
      {"Portal.too = 'x'", R"(unknown field "too" of Portal)"},
      {"prototype = 'wal'", R"(did you mean "wall"?)"},
      {"shape = 'filled'", R"(unknown value "filled" for "shape")"},
      {"tile = 'one'\nsolid = true", "2:8: "},
      {"layer = 'Cellar'\nsolid = true", "1:1: warning: nothing on any map meets this rule"}};
  for (const auto& [rule, message] : cases) {
    Write("tiled.toml", fmt::format("[[rule]]\n{}", rule));
    EXPECT_THAT(Diagnostics(), ElementsAre(AllOf(HasSubstr("tiled.toml:"), HasSubstr(message))));
  }
}

TEST_F(MapRulesTest, ARuleForAMapGivesItsTitleAndLight) {
  WriteMap("<properties><property name='name' value='The Pit'/></properties>");
  Write("tiled.toml", "[[map]]\nproperty = 'name'\ntitle = '{{{name}}'\nlight = 'dark'");
  const DungeonPlan plan = ReadClean().plans.at("a");
  EXPECT_EQ(plan.title, "{The Pit}");
  EXPECT_EQ(plan.environment.light, Environment::Light::kDark);
}

TEST_F(MapRulesTest, TheFunctionSeesTheThingAndItsMap) {
  WriteObject("name='well' x='10' y='0' width='5' height='20'>");
  Write("tiled.lua", R"(return function(it, map)
    return { Name = { text = table.concat(
      { it.kind, it.layer, it.name, it.x, it.width, it.height, map.name, map.width }, " ") } }
  end)");
  EXPECT_EQ(Objects(), Lines{R"(1,0,0 _ Name{text: "shape Things well 1 0.5 2 a 3"})"});
}

TEST_F(MapRulesTest, TheFunctionReachesNothingAndCannotHang) {
  WriteMap(kRow);
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"return function(it)\nreturn io.open('x') end", "tiled.lua:2:1: "},
      {"return function() while true do end end", "for what is at dungeons/a.tmx:4:"},
      {"return function() local t = {}; t.a, t.b = t, t; return t end", "nests past the limit"},
      {"return function() return 3 end", "must return nothing, or a table"},
      {"return function(", "tiled.lua:1:1: "},
      {"return {}", "must end in `return function(thing) ... end`"}};
  for (const auto& [script, message] : cases) {
    Write("tiled.lua", std::string(script));
    EXPECT_THAT(Diagnostics(), ElementsAre(HasSubstr(message))) << script;
    EXPECT_TRUE(Read().has_errors());
  }
}

TEST_F(MapRulesTest, NewRulesMakeADungeonDueForARebuild) {
  WriteMap(kRow);
  const World world = ReadClean();
  Write("tiled.toml", "");
  EXPECT_TRUE(HasChanged(directory_, world.plans.at("a").source));
  EXPECT_FALSE(HasChanged(directory_, world.plans.at("b").source));
}

}  // namespace
}  // namespace realmkeep
