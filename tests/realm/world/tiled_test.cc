#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

#include "tests/realm/world/scratch_world.h"

namespace realmkeep {
namespace {

constexpr std::string_view kTileset = R"(<tileset firstgid="1">
  <tile id="0" type="grass"/>
  <tile id="1"><objectgroup><object width="4" height="4"/></objectgroup></tile>
  <tile id="70" class="wall"><properties><property name="Name.text" value="brick"/></properties></tile>
</tileset>)";

class TiledTest : public ScratchWorld {
 protected:
  TiledTest() { Write("prototypes/p.toml", "[grass]\n[wall]"); }

  void WriteXml(std::string_view body, std::string_view attributes = "tilewidth='10'") {
    Write("dungeons/a.tmx", fmt::format("<map width='2' height='2' tileheight='10' {}>{}{}</map>",
                                        attributes, kTileset, body));
  }

  // The cells that one object is placed on.
  std::string CellsOf(std::string_view object, std::string_view attributes = "tilewidth='10'") {
    WriteXml(fmt::format("<objectgroup><object {}</object></objectgroup>", object), attributes);
    std::string cells;
    for (const std::string& line : Objects()) cells += " " + line.substr(0, line.find(",0 "));
    return cells.erase(0, 1);
  }
};

TEST_F(TiledTest, ReadsEveryEncoding) {
  for (const std::string_view data : {
           "><tile gid='1'/><tile/><tile gid='0'/><tile gid='3758096386'/>",
           "encoding='csv'>\n1,0,\n0,3758096386\n",
           "encoding='base64'>\n  AQAAAAAAAAAAAAAAAgAA4A==\n",
           "encoding='base64' compression='zlib'>eJxjZEAAJgaGBwABCADk",
           "encoding='base64' compression='gzip'>H4sIAAAAAAACA2NkQAAmBoYHADfw0EgQAAAA",
           "encoding='base64' compression='zstd'>KLUv/QRYZQAAMAEAAgAA4AEAG8ACJ33Lyw==",
       }) {
    WriteXml(fmt::format("<layer width='2' height='2'><data {}</data></layer>", data));
    EXPECT_EQ(Objects(), (Lines{"0,0,0 grass", "1,1,0 _ Obstacle{}"})) << data;
    EXPECT_EQ(BoundsOfA(), "0,0 to 1,1");
  }
}

TEST_F(TiledTest, TilesWhoseImagesExistGetSprites) {
  Write("art/sheet.PNG", "");
  Write("art/tree.svg", "");
  Write("art/notes.txt", "");
  Write("art/things.tsj",
        R"({"tiles": [{"id": 0, "image": "tree.svg"}, {"id": 1, "image": "absent.png"},
                                        {"id": 2, "image": "notes.txt"}]})");
  Write("dungeons/a.tmx", R"(<map width="4" height="1" tilewidth="8" tileheight="8">
    <tileset firstgid="1" tilewidth="8" tileheight="6" margin="1" spacing="2">
      <image source="../art/sheet.PNG" width="30"/>
    </tileset>
    <tileset firstgid="10" source="../art/things.tsj"/>
    <layer><data encoding="csv">5,10,11,12</data></layer></map>)");
  EXPECT_EQ(Objects(),
            (Lines{R"(0,0,0 _ Sprite{image: "art/sheet.PNG" x: 11 y: 9 width: 8 height: 6})",
                   R"(1,0,0 _ Sprite{image: "art/tree.svg" x: 0 y: 0 width: 0 height: 0})",
                   "2,0,0 _", "3,0,0 _"}));
}

TEST_F(TiledTest, WhatIsHiddenGetsNoSprite) {
  Write("tree.svg", "");
  Write("dungeons/a.tmx", R"(<map width="1" height="1" tilewidth="8" tileheight="8">
    <tileset firstgid="1"><tile id="0"><image source="../tree.svg"/></tile></tileset>
    <group visible="0"><layer><data encoding="csv">1</data></layer></group>
    <objectgroup><object gid="1" y="8" visible="0"/></objectgroup></map>)");
  EXPECT_EQ(Objects(), (Lines{"0,0,0 _", "0,0,0 _"}));
  Write("dungeons/a.tmx", R"({"width": 1, "height": 1, "tilewidth": 8, "tileheight": 8,
    "tilesets": [{"firstgid": 1, "tiles": [{"id": 0, "image": "../tree.svg"}]}],
    "layers": [{"type": "tilelayer", "visible": false, "data": [1]}]})");
  EXPECT_EQ(Objects(), Lines{"0,0,0 _"});
}

TEST_F(TiledTest, AnInfiniteMapIsBoundedByItsChunks) {
  WriteXml(R"(<layer><data encoding="csv">
    <chunk x="-4" y="-2" width="2" height="1">0,1</chunk>
    <chunk x="6" y="0" width="1" height="2">0,0</chunk></data></layer>
    <layer><data encoding="base64" compression="zlib"/></layer>)",
           "tilewidth='10' infinite='1'");
  EXPECT_EQ(Objects(), Lines{"-3,-2,0 grass"});
  EXPECT_EQ(BoundsOfA(), "-4,-2 to 6,1");
}

TEST_F(TiledTest, GroupsPassOnLevelOffsetAndProperties) {
  WriteXml(R"(<group offsetx="10">
    <properties><property name="z" type="int" value="-2"/>
      <property name="collides" type="bool" value="true"/></properties>
    <layer><data/></layer>
    <layer offsety="5"><data encoding="csv">1,0,0,0</data></layer>
    <layer offsetx="10" visible="0">
      <properties><property name="z" value="3"/><property name="solid" type="bool" value="false"/>
        <property name="Opaque" type="bool" value="true"/></properties>
      <data encoding="csv">1,0,0,0</data></layer>
    <objectgroup><object x="0" y="0"/><object gid="1" x="0" y="10"/></objectgroup></group>)");
  EXPECT_EQ(Objects(), (Lines{"1,0,-2 grass Obstacle{}", "2,0,3 grass Opaque{}", "1,0,-2 _",
                              "1,0,-2 grass Obstacle{}"}));
}

TEST_F(TiledTest, ShapesFillTheCellsWhoseCentresTheyCover) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"type='wall' x='10' y='0' width='20' height='10'>", "1,0 2,0"},
      {"type='other' x='10' y='0' width='20' height='10'>", "1,0"},
      {"type='wall' x='5' y='5' width='10' height='10'>", "0,0"},
      {"type='wall' x='-3' y='11' width='2' height='2'>", "-1,1"},
      {"type='wall' x='10' y='0' width='20' height='10' rotation='90'>", "0,0 0,1"},
      {"type='wall' x='2' y='2' width='26' height='26'><ellipse/>", "1,0 0,1 1,1 2,1 1,2"},
      {"type='wall' x='4' y='0' width='32' height='20'><capsule/>", "1,0 2,0 1,1 2,1"},
      {"type='wall' x='10'><polygon points='0,0 22,0 0,22'/>", "1,0 2,0 1,1"},
      {"type='wall' x='10'><polyline points='0,0 22,0 0,22'/>", "1,0"},
      {"type='wall' x='19' y='20'><point/>", "1,2"},
      {"type='wall' width='30' height='30'><text>hello</text>", "0,0"},
      {"gid='71' x='10' y='20' width='30' height='30'>", "1,1"},
      {"gid='71' x='10' y='20' rotation='90'>", "1,2"},
      {"gid='71' x='10' y='20' rotation='180'>", "0,2"},
  };
  for (const auto& [object, cells] : cases) EXPECT_EQ(CellsOf(object), cells) << object;
}

TEST_F(TiledTest, IsometricMapsMeasureInTileHeights) {
  constexpr std::string_view kIsometric = "orientation='isometric' tilewidth='20'";
  EXPECT_EQ(CellsOf("type='wall' x='10' y='20' width='20' height='10'>", kIsometric), "1,2 2,2");
  EXPECT_EQ(CellsOf("gid='1' x='20' y='30'>", kIsometric), "1,2");
  WriteXml("<objectgroup offsetx='10' offsety='5'><object/></objectgroup>", kIsometric);
  EXPECT_EQ(Objects(), Lines{"1,0,0 _"});
}

TEST_F(TiledTest, CustomPropertiesSetFields) {
  WriteXml(R"(<objectgroup><object gid="2" y="10"><properties>
    <property name="Portal.dungeon" value="a"/>
    <property name="Portal.at" value="[1, 1]"/>
    <property name="Obstacle" type="bool" value="false"/>
    <property name="Graphic.color" type="color" value="#ff102030"/>
    <property name="Name.text">two
lines</property>
    <property name="Wander.every_ms" value="250"/>
    <property name="Sample" type="class" propertytype="Sample"><properties>
      <property name="f64" type="float" value="0.25"/>
      <property name="tags" type="list"><item value="x"/></property>
    </properties></property>
    <property name="Sample.dice.sides" type="int" value="6"/>
    <property name="music" value="calm.ogg"/>
  </properties></object></objectgroup>)");
  EXPECT_EQ(
      Objects(),
      Lines{R"(0,0,0 _ Graphic{color: "#102030"} Name{text: "two\nlines"} -Obstacle )"
            R"(Portal{dungeon: "a" at: 1 at: 1} Sample{f64: 0.25 tags: "x" dice { sides: 6 }} )"
            "Wander{every_ms: 250}"});
}

TEST_F(TiledTest, ObjectsInheritFromTemplatesWithTheirOwnTilesets) {
  Write("art/set.tsj", R"({"type": "tileset", "objectalignment": "topleft", "tiles": [
    {"id": 0, "type": "wall", "properties": [{"name": "Name.text", "value": "tile"},
                                             {"name": "Marker.name", "value": "tile"}]}]})");
  Write("art/door.tx", R"(<template><tileset firstgid="1" source="set.tsj"/><object gid="1">
    <properties><property name="Name.text" value="template"/></properties></object></template>)");
  Write("art/lawn.tj",
        R"({"type": "template", "object": {"type": "grass", "width": 20, "height": 10}})");
  WriteXml(R"(<objectgroup>
    <object template="..\art\door.tx" x="10" y="10"/>
    <object template="../art/door.tx" gid="1" y="10">
      <properties><property name="Name.text" value="own"/></properties></object>
    <object template="../art/lawn.tj" y="50"/>
    <object template="../art/lawn.tj" y="60" width="10" type="wall"/></objectgroup>)");
  EXPECT_EQ(Objects(), (Lines{R"(1,1,0 wall Marker{name: "tile"} Name{text: "template"})",
                              R"(0,0,0 grass Name{text: "own"})", "0,5,0 grass", "1,5,0 grass",
                              "0,6,0 wall"}));
}

TEST_F(TiledTest, AnOldJsonMapLiesUnderneathItsDungeonFile) {
  Write("maps/old.json", R"({"width": 2, "height": 1, "tilewidth": 8, "tileheight": 8,
    "tilesets": [{"firstgid": 1, "tiles": {"0": {"type": "grass"}},
                  "tileproperties": {"1": {"solid": "true"}}}],
    "layers": [{"type": "tilelayer", "data": [1, 2.0], "properties": {"z": "1"}},
               {"type": "imagelayer", "image": "absent.png"},
               {"type": "objectgroup", "objects": [{"x": 8, "properties": {"Name.text": "old"}}]}]})");
  Write("dungeons/a.toml",
        "tiled = '../maps/old.json'\nlegend.w = 'wall'\n[[layer]]\nmap = \"\\nw\"");
  EXPECT_EQ(Objects(), (Lines{"0,0,1 grass", "1,0,1 _ Obstacle{}", R"(1,0,0 _ Name{text: "old"})",
                              "0,1,0 wall"}));
  EXPECT_EQ(BoundsOfA(), "0,0 to 1,1");
}

// Each row of expected.tsv is a map's path, then its object count or "refused:" and a word.
TEST_F(TiledTest, PublicMapsGiveTheirExpectedResults) {
  const char* chosen = std::getenv("REALMKEEP_TILED_FIXTURES");
  const std::filesystem::path folder = std::filesystem::absolute(
      chosen != nullptr ? chosen : REALMKEEP_SOURCE_DIR "/../shared/fixtures/tiled");
  std::ifstream table(folder / "expected.tsv");
  std::string path;
  if (!std::getline(table, path)) GTEST_SKIP() << "no maps in " << folder;
  remove_all(directory_ / "prototypes");

  constexpr std::string_view kRefused = "refused:";
  int maps = 0;
  for (std::string expected; std::getline(table, path, '\t') && std::getline(table, expected);
       ++maps) {
    Write("dungeons/a.toml", fmt::format("tiled = '{}'", (folder / path).string()));
    const World world = Read();
    std::string said;
    for (const Diagnostic& diagnostic : world.diagnostics) said += diagnostic.message;
    if (expected.starts_with(kRefused)) {
      EXPECT_TRUE(world.has_errors()) << path;
      EXPECT_NE(said.find(expected.substr(kRefused.size())), std::string::npos) << path << said;
    } else {
      EXPECT_EQ(world.has_errors() ? said : std::to_string(world.objects), expected) << path;
    }
  }
  EXPECT_GT(maps, 0);
}

}  // namespace
}  // namespace realmkeep
