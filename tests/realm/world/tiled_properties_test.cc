#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/realm/world/scratch_world.h"

namespace realmkeep {
namespace {

class TiledPropertiesTest : public ScratchWorld {
 protected:
  // The first is on 0,0, and another with the id 7 on 2,1.
  void WriteObject(std::string_view members) {
    Write("dungeons/a.tmj", fmt::format(R"({{"width": 4, "height": 4, "tilewidth": 8,
      "tileheight": 8, "layers": [{{"type": "objectgroup", "objects": [
        {{"id": 1, {}}}, {{"id": 7, "x": 16, "y": 8}}]}}]}})",
                                        members));
  }

  std::string ObjectWith(std::string_view property) {
    WriteObject(fmt::format(R"("properties": [{{{}}}])", property));
    return Objects().at(0).substr(sizeof("0,0,0 _"));
  }

  void WriteProject(std::string_view types) {
    Write("game.tiled-project", fmt::format(R"({{"propertyTypes": [{}]}})", types));
  }
};

TEST_F(TiledPropertiesTest, EachTypeGivesWhatItStandsFor) {
  Write("dungeons/far/b.tmx", "<map tilewidth='8' tileheight='8'/>");
  WriteProject(R"({"name": "Mood", "type": "enum", "values": ["calm", "angry"]},
    {"name": "Sides", "type": "enum", "values": ["n", "s", "e"], "valuesAsFlags": true})");
  const std::pair<std::string_view, std::string_view> cases[] = {
      {R"("name": "Portal.at", "type": "object", "value": 7)", "Portal{at: 2 at: 1 at: 0}"},
      {R"("name": "Stack.count", "type": "object", "value": 7)", "Stack{count: 7}"},
      {R"("name": "Portal.dungeon", "type": "file", "value": "far/b.tmx")",
       R"(Portal{dungeon: "far/b"})"},
      {R"("name": "Name.text", "type": "int", "propertytype": "Mood", "value": 1)",
       R"(Name{text: "angry"})"},
      {R"("name": "Name.text", "type": "int", "propertytype": "Sides", "value": 5)",
       R"(Name{text: "n,e"})"},
      {R"("name": "Portal", "type": "class",
          "value": {"at": [{"type": "int", "value": 3}, {"type": "int", "value": 2}]})",
       "Portal{at: 3 at: 2}"}};
  for (const auto& [property, object] : cases) EXPECT_EQ(ObjectWith(property), object);
}

TEST_F(TiledPropertiesTest, TheProjectGivesTheDefaultsOfClasses) {
  WriteProject(R"({"name": "lamp", "type": "class", "members": [
      {"name": "Light", "type": "class", "propertyType": "Glow", "value": {"radius": 3}},
      {"name": "Name.text", "type": "string", "value": "lamp"},
      {"name": "Marker.name", "type": "string", "value": ""}]},
    {"name": "Glow", "type": "class", "members": [
      {"name": "radius", "type": "int", "value": 9},
      {"name": "color", "type": "color", "value": "#ff102030"}]})");
  WriteObject(R"("type": "lamp", "properties": [{"name": "Name.text", "value": "torch"}])");
  EXPECT_EQ(Objects().at(0), R"(0,0,0 _ Light{radius: 3 color: "#102030"} Name{text: "torch"})");
}

TEST_F(TiledPropertiesTest, AnotherGamesLightOrFacingKeepsNoMapFromLoading) {
  for (const std::string_view property :
       {R"("name": "Light", "type": "class", "value": {"radius": 160})",
        R"("name": "Facing.direction", "value": "up")", R"("name": "Area.width", "value": 2.5)"}) {
    WriteObject(fmt::format(R"("properties": [{{{}}}])", property));
    EXPECT_THAT(Diagnostics(),
                testing::ElementsAre(testing::HasSubstr("warning: this value is ignored")));
  }
}

TEST_F(TiledPropertiesTest, NoProjectKeepsAMapFromLoading) {
  WriteObject(
      R"("properties": [{"name": "Name", "type": "class", "propertytype": "A", "value": {}}])");
  for (
      const std::string_view types :
      {R"({"name": "A", "members": [{"name": "note", "type": "string", "value": "x"}]})",
       R"({"name": "A", "members": [{"name": "a", "type": "class", "propertyType": "A", "value": {}},
                                     {"name": "b", "type": "class", "propertyType": "A", "value": {}}]})",
       "not JSON"}) {
    WriteProject(types);
    EXPECT_THAT(Diagnostics(), testing::Contains(testing::HasSubstr("ignored"))) << types;
    EXPECT_FALSE(Read().has_errors()) << types;
  }
}

TEST_F(TiledPropertiesTest, AMapsPictureTakesThePlaceOfAllThatCutsThePrototypes) {
  Write("t.png", "");
  Write("prototypes/p.toml", "road.Sprite = { joins = 'road', upright = true }");
  Write("dungeons/a.tmx", R"(<map width="1" height="1" tilewidth="8" tileheight="8">
    <tileset firstgid="1"><tile id="0" type="road"><image source="../t.png"/></tile></tileset>
    <layer><data encoding="csv">2147483649</data></layer></map>)");
  const World world = ReadClean();
  const Patch& inherited = world.prototypes.at(0).patches.at(0);
  EXPECT_EQ(world.plans.at("a").specs.at(0).patches.at(0).Over(inherited.state)->ShortDebugString(),
            R"(image: "t.png" x: 0 y: 0 width: 0 height: 0 flip_x: true upright: true)");
}

}  // namespace
}  // namespace realmkeep
