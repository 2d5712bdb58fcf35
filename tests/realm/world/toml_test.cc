// What sound TOML files mean.

#include <fmt/core.h>

#include "base/limits.h"
#include "base/status.h"
#include "proto/catalog.pb.h"
#include "realm/world/assignment.h"
#include "tests/realm/world/scratch_world.h"

namespace realmkeep {
namespace {

class TomlTest : public ScratchWorld {
 protected:
  Lines Prototypes() const {
    const World world = ReadClean();
    Lines lines;
    for (const PrototypeSpec& spec : world.prototypes) {
      lines.push_back(Describe({spec.name, {}, spec.patches, spec.contents}));
    }
    return lines;
  }
};

TEST_F(TomlTest, EmptySettingsAreNamedAfterTheDirectory) {
  const Settings settings = ReadWorld(directory_ / ".", TestTypes()).settings;
  EXPECT_EQ(settings.name, "keep");
  EXPECT_EQ(settings.threading, Settings::Threading::kDedicated);
  EXPECT_FALSE(settings.players);
}

TEST_F(TomlTest, ReadsEverySetting) {
  Write("prototypes/p.toml", "[hero]");
  Write("dungeons/a.toml", "");
  Write("realm.toml", R"(name = "Deep"
threading = "pooled"
workers = 3
save_interval_ms = 250
players = { prototype = "hero", dungeon = "a", at = [2, 1] }
listen = { http = "[::1]:0", telnet = "localhost:4000" }
bridge = { connect = "127.0.0.1:7400" })");
  const Settings settings = ReadClean().settings;
  EXPECT_EQ(settings.name, "Deep");
  EXPECT_EQ(settings.threading, Settings::Threading::kPooled);
  EXPECT_EQ(settings.workers, 3);
  EXPECT_EQ(settings.save_interval.count(), 250);
  EXPECT_EQ(settings.players.value().prototype, "hero");
  EXPECT_EQ(settings.players.value().at.ToString(), "2,1,0");
  EXPECT_EQ(settings.listen.http, "[::1]:0");
  EXPECT_EQ(settings.listen.telnet, "localhost:4000");
  EXPECT_EQ(settings.bridge_connect, "127.0.0.1:7400");
}

TEST_F(TomlTest, PrototypesInheritFieldByFieldAndContentsWhole) {
  Write("prototypes/1.toml", R"(
["Ghost v1.2"]
extends = "creature"
Graphic.glyph = "G"
Obstacle = false
[miser]
extends = "creature"
contents = [{ prototype = "miser", contents = [] }])");
  Write("prototypes/more/2.toml", R"(
[coin]
[creature]
Graphic = { glyph = "c", color = "red" }
Obstacle = {}
contents = ["coin"])");
  EXPECT_EQ(Prototypes(), (Lines{
                              R"(Ghost v1.2 Graphic{glyph: "G" color: "red"} [coin])",
                              R"(miser Graphic{glyph: "c" color: "red"} Obstacle{} [miser []])",
                              "coin []",
                              R"(creature Graphic{glyph: "c" color: "red"} Obstacle{} [coin])",
                          }));
}

TEST_F(TomlTest, ResolvesALongInheritanceChain) {
  constexpr int kLength = 50'000;
  std::string text;
  for (int i = 0; i < kLength; ++i) text += fmt::format("[p{}]\nextends = 'p{}'\n", i, i + 1);
  Write("prototypes/p.toml", text + fmt::format("[p{}]\nOpaque = true", kLength));
  EXPECT_EQ(Prototypes().front(), "p0 Opaque{} []");
}

TEST_F(TomlTest, ContentsNestInlineAndThroughPrototypesUpToTheLimit) {
  constexpr int kInline = 120;
  std::string text = "[p1]\n";
  for (int i = 2; i <= limits::kMaxContainmentDepth - kInline; ++i) {
    text += fmt::format("[p{}]\ncontents = ['p{}']\n", i, i - 1);
  }
  Write("prototypes/p.toml", text);
  std::string object = fmt::format("contents = ['p{}']", limits::kMaxContainmentDepth - kInline);
  for (int i = 1; i < kInline; ++i) object = fmt::format("contents = [{{ {} }}]", object);
  Write("dungeons/a.toml", "[[object]]\nat = [0, 0]\n" + object);
  EXPECT_EQ(ReadClean().objects, limits::kMaxContainmentDepth);
}

TEST_F(TomlTest, PlacesLayersThenObjectsAndMergesCells) {
  Write("prototypes/p.toml", "[floor]\n[coin]\n[bag]\ncontents = ['coin', 'coin']");
  Write("dungeons/a.toml", R"(
legend = { "." = "floor", "袋" = ["floor", { prototype = "bag", Opaque = {} }] }
[[object]]
prototype = "bag"
id = "8F1C0A52-7d3e-4b8a-9c11-2a6f0e5d7b90"
at = [-4, 9]
Obstacle = false
contents = ["coin"]
[[layer]]
map = '''
袋 .
'''
[[layer]]
z = -1
map = "\n."
[[cell]]
at = [2, 0]
Name.text = "square"
[[cell]]
at = [2, 0, 0]
Opaque = {}
[[cell]]
at = [1, 0])");
  EXPECT_EQ(Objects(),
            (Lines{"0,0,0 floor", "0,0,0 bag Opaque{}", "2,0,0 floor", "0,1,-1 floor",
                   "-4,9,0 bag -Obstacle [coin]", R"(2,0,0 cell Name{text: "square"} Opaque{})"}));
  EXPECT_EQ(BoundsOfA(), "0,0 to 2,1");
  const World world = ReadClean();
  EXPECT_EQ(world.objects, 9);
  const DungeonPlan& plan = world.plans.at("a");
  EXPECT_EQ(plan.placements[2].spec, plan.placements[3].spec);
  EXPECT_EQ(plan.specs.back().id.ToString(), "8f1c0a52-7d3e-4b8a-9c11-2a6f0e5d7b90");
}

TEST_F(TomlTest, BoundsTakeInPaddingButNotStraySpaces) {
  const std::pair<std::string, std::string> cases[] = {
      {"\n##\n#\n", "0,0 to 1,1"},       {"\n##   \n##\n", "0,0 to 1,1"},
      {"\n##\t\n##\t \n", "0,0 to 1,1"}, {"\n#   \n    \n", "0,0 to 3,1"},
      {"\n   \n   \n", "0,0 to 2,1"},    {"\n\n#\n\n", "0,0 to 0,2"},
      {"\n##\n##\n  ", "0,0 to 1,1"},    {"  \n##  \n##  \n", "0,0 to 1,1"},
      {"##\n##", "0,0 to 1,1"},          {"\n\n", "none"},
  };
  for (const auto& [map, bounds] : cases) {
    Write("dungeons/a.toml", "legend.'#' = {}\n[[layer]]\nmap = '''" + map + "'''");
    EXPECT_EQ(BoundsOfA(), bounds) << map;
  }
  Write("dungeons/a.toml", "bounded = false\n[[layer]]\nmap = '  '");
  EXPECT_EQ(BoundsOfA(), "none");
}

TEST(AssignmentTest, ConvertsEveryKindOfFieldOrSaysWhyNot) {
  const std::pair<std::string, std::string> cases[] = {
      {"Name.text=a = [b]", R"(Name{text: "a = [b]"})"},
      {"Name.text=", R"(Name{text: ""})"},
      {"Portal.at=[3, 4]", "Portal{at: 3 at: 4}"},
      {"Wander={every_ms=500}", "Wander{every_ms: 500}"},
      {"Obstacle={}", "Obstacle{}"},
      {"Obstacle=false", "-Obstacle"},
      {"Sample={i32=-2147483648, i64=9007199254740993, u32=1e3, u64='18446744073709551615'}",
       "Sample{i32: -2147483648 i64: 9007199254740993 u32: 1000 u64: 18446744073709551615}"},
      {"Sample={f32=0.5, f64=2, flag=false, blob='x', tags=['a', 'b']}",
       R"(Sample{f32: 0.5 f64: 2 flag: false blob: "x" tags: "a" tags: "b"})"},
      {"Sample.mood=ANGRY", "Sample{mood: ANGRY}"},
      {"Sample.dice.sides=6", "Sample{dice { sides: 6 }}"},
      {"Sample.rolls=[{count=1}, {}]", "Sample{rolls { count: 1 } rolls { }}"},
      {"Sample.slots={-2='hat'}", R"(Sample{slots { key: -2 value: "hat" }})"},
      {"Sample.slots.1=hat",
       "Sample.slots is set whole, so this would drop its other entries; write Sample.slots='{ a = "
       "1, b = 2 }'"},
      {"Name", R"("Name" is no assignment; write one such as Name.text=sword)"},
      {"Nmae.text=x", R"(unknown property "Nmae"; did you mean "Name"?)"},
      {"Name=x", R"(expected a table such as { text = ... } for "Name", not the text "x")"},
      {"Name.text=\xff", R"(the text for "text" is not valid UTF-8)"},
      {"Sample.i32=13", "Sample.i32: 13 is unlucky"},
      {"Sample.i32=1.5", R"(expected a whole number for "i32", not the number 1.5)"},
      {"Sample.u32=-1", R"("u32" must be within the limits of 0 and 4294967295, not -1)"},
      {"Sample.f32=1e39",
       R"("f32" must be a finite number within the limit of 3.4028235e+38 either way)"},
      {"Sample.mood=angry", R"(unknown value "angry" for "mood"; did you mean "ANGRY"?)"},
      {"Sample.slots={x='hat'}", R"(expected a whole number for "key", not the text "x")"},
      {"Sample.price={gold=1, barter='x'}", R"("barter" and "gold" exclude each other; keep one)"},
  };
  for (const auto& [assignment, expected] : cases) {
    const absl::StatusOr<Patch> patch = ParseAssignment(assignment, TestTypes());
    EXPECT_EQ(patch.ok() ? Describe(*patch) : std::string(MessageOf(patch.status())), expected);
  }
}

TEST(AssignmentTest, APropertyThatOnlySavedStateKnowsIsUnknown) {
  proto::Catalog saved;
  PropertyTypes::Create(PropertyRegistry().Add({.name = "Bell"})).value()->Describe(saved);
  const auto types = PropertyTypes::Create({}, &saved).value();
  EXPECT_EQ(MessageOf(ParseAssignment("Bell={}", *types).status()), R"(unknown property "Bell")");
}

TEST(AssignmentTest, AnEmptyListOverrides) {
  EXPECT_EQ(ParseAssignment("Portal.at=[]", TestTypes()).value().fields, FieldBit(2));
}

}  // namespace
}  // namespace realmkeep
