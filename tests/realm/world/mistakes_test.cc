// What authors are told about their mistakes: where, what, and each only once.

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "base/limits.h"
#include "tests/realm/world/scratch_world.h"

namespace realmkeep {
namespace {

std::string Repeat(std::string_view text, size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

class MistakesTest : public ScratchWorld {
 protected:
  struct Case {
    std::string text;
    // How the only diagnostic starts, after its path.
    std::string expected;
  };

  MistakesTest() {
    Write("prototypes/base.toml", "[wall]\n[stairs]\nPortal = { dungeon = 'town', at = [1, 0] }");
    Write("dungeons/town.toml", "legend.m.Marker.name = 'landing'\n[[layer]]\nmap = 'm '");
  }

  void ExpectEach(const std::string& path, const std::vector<Case>& cases) {
    for (const auto& [text, expected] : cases) {
      Write(path, text);
      const Lines lines = Diagnostics();
      const std::string start = fmt::format("{}:{}", path, expected);
      EXPECT_EQ(lines.size() == 1 ? lines[0].substr(0, start.size()) : absl::StrJoin(lines, "\n"),
                start);
    }
  }
};

TEST_F(MistakesTest, ASmallMapThatWouldSetGigabytesOfFieldsIsRefused) {
  ExpectEach("dungeons/big.toml",
             {{fmt::format("legend.x.Name.text = '{}'\n[[layer]]\nmap = '''\n{}'''",
                           Repeat("y", 60'000), Repeat(Repeat("x", 200) + "\n", 185)),
               R"(1:8: this takes the dungeon "big" past the limit of 2000 MB of fields)"}});
}

TEST_F(MistakesTest, InSettings) {
  ExpectEach(
      "realm.toml",
      {
          {"nmae = 'x'", R"(1:1: unknown key "nmae"; did you mean "name"?)"},
          {"threading = 'pool'", R"(1:13: unknown threading "pool"; did you mean "pooled"?)"},
          {"workers = -1", R"(1:11: "workers" must be within the limits of 0 and 1024)"},
          {"save_interval_ms = '1s'", "1:20: expected a whole number"},
          {"[listen]\nhttp = '8080'", R"(2:8: "8080" is no address)"},
          {"[listen]\ntelnet = 'host:70000'", R"(2:10: "host:70000" is no address)"},
          {"[listen]\nudp = 'host:1'", "2:7: udp needs http too"},
          {"[listen]\ncertificate = 'a.pem'", R"(1:1: this "listen" lacks the key "private_key")"},
          {"[listen]\norigins = ['https://a.example/']",
           R"(2:12: "https://a.example/" is no origin)"},
          {"[limits]\nconnections = 0",
           R"(2:15: "connections" must be within the limits of 1 and)"},
          {"[bridge]\nsecret = 'x'", R"(1:1: this "bridge" lacks the key "connect")"},
          {"[bridge]\nconnect = 'host:0'", R"(2:11: "host:0" is no address)"},
          {"[players]\nprototype = 'wall'", R"(1:1: this "players" lacks the key "dungeon")"},
          {"[players]\nprototype = 'wall'\ndungeon = 'twon'",
           R"(3:11: unknown dungeon "twon"; did)"},
          {"[players]\nprototype = 'wall'\ndungeon = 'town'\nat = [5, 0]",
           "4:6: warning: 5,0 is out"},
      });
}

TEST_F(MistakesTest, InPrototypes) {
  ExpectEach(
      "prototypes/p.toml",
      {
          {"[a]\nName = {", "2:"},
          {"[a]\nName.text = 'é\xE9'", R"(2:15: the byte \xe9 is not valid UTF-8)"},
          {"a = 1", "1:5: expected a prototype"},
          {"['']", "1:2: a prototype's name cannot be empty"},
          {"[wall]", R"(1:2: the prototype "wall" is already defined at prototypes/base.toml:1:2)"},
          {"[a]\nextends = 'Wall'", R"(2:11: unknown prototype "Wall"; did you mean "wall"?)"},
          {"[a]\nextend = 'wall'", R"(2:1: unknown key "extend"; did you mean "extends"?)"},
          {"[a]\nObstical = {}", R"(2:1: unknown property "Obstical"; did you mean "Obstacle"?)"},
          {"[a]\nName = { txt = 'x' }",
           R"(2:10: unknown field "txt" of Name; did you mean "text"?)"},
          {"[a]\nName = { text = 3 }",
           R"(2:17: expected text in quotes for "text", not the number 3)"},
          {"[a]\nGraphic = { color = 'red', glyph = 'ab' }", "2:36: Graphic.glyph: "},
          {"[a]\nSample = { u32 = 1, i32 = 13 }", "2:27: Sample.i32: 13 is unlucky"},
          {"[a]\nPortal.dungeon = 'x'\n[b]\nextends = 'a'", R"(2:18: unknown dungeon "x")"},
          {"[a]\ncontents = [{ id = 'x' }]", "2:15: an id names one object"},
          {"[a]\nextends = 'b'\n[b]\nextends = 'a'\n[c]\nextends = 'a'",
           R"(2:11: inheritance loop: "a" -> "b" -> "a")"},
          {"[a]\ncontents = ['b', 'b']\n[b]\ncontents = [{ contents = ['a'] }]\n[c]\ncontents = "
           "['a']",
           R"(2:1: contents loop: "a" -> "b" -> "a")"},
          {"[a]\ncontents = ['b']\n[b]\nextends = 'a'", R"(2:1: contents loop: "b" -> "b")"},
          {Repeat("a.", 100'000) + "a = 1", "1:1026: this nests past the limit of 512 levels"},
      });
}

TEST_F(MistakesTest, InDungeons) {
  const std::string object = "[[object]]\nat = [0, 0]\n";
  const std::string layer = "legend.'é' = 'wall'\n[[layer]]\n";
  ExpectEach(
      "dungeons/a.toml",
      {
          {"[legnd]\nx = 'wall'\n[[layer]]\nmap = 'x'",
           R"(1:2: unknown key "legnd"; did you mean)"},
          {"[legend]\nx = ['wall', 'wal']\n[[layer]]\nmap = 'xx'",
           R"(2:14: unknown prototype "wal")"},
          {"[legend]\nxy = 'wall'\n[[layer]]\nmap = 'xy'",
           "2:1: a symbol is one Unicode character"},
          {"[legend]\n' ' = 'wall'", "2:1: a space is always an empty cell"},
          {"[layer]\nmap = ''", "1:1: expected [[layer]], in double brackets"},
          {"[[layer]]\nmpa = ''", R"(2:1: unknown key "mpa"; did you mean "map"?)"},
          {layer + "map = '''\néé\né" + Repeat("?", 10'000) + "\n'''",
           R"(5:2: unknown symbol "?")"},
          {layer + "map = 'é\u00A0'", "3:9: unknown symbol \"\u00A0\" (U+00A0)"},
          {layer + R"(map = "\u00e9\né?")", R"(3:17: unknown symbol "?")"},
          {layer + "map = \"\"\"\né\\\n   é\té\"\"\"", "5:5: unknown symbol (a tab)"},
          {"legend.w = 'wall'\n[[layer]]\nmap = 'W'",
           R"(3:8: unknown symbol "W"; add it to the [legend], or did you mean "w"?)"},
          {"[[object]]", R"(1:1: this "object" lacks the key "at")"},
          {"[[object]]\nat = [1]", R"(2:6: "at" must be [x, y] or [x, y, z])"},
          {"[[object]]\nat = [1, 99999999999]",
           "2:6: the coordinate 99999999999 is past the limit"},
          {"[[cell]]\nat = [0, 0]\nprototype = 'wall'", R"(3:1: unknown key "prototype")"},
          {object + "id = 'seven'", R"(3:6: the id "seven" is not a UUID)"},
          {object + "id = '" + ObjectId().ToString() + "'", "3:6: the nil UUID"},
          {object + "id = '" + ObjectId::Mint(DungeonId{1}, 1, 1).ToString() + "'",
           R"(3:6: the id "00000001-0000-8001-a11d-000000000001" has the form that the realm keeps)"},
          {object + "Portal.dungeon = 'Town'",
           R"(3:18: unknown dungeon "Town"; did you mean "town"?)"},
          {object + "prototype = 'stairs'\nPortal.at = [2, 0]",
           R"(4:1: warning: 2,0 is outside the bounds of "town", 0,0 to 1,0)"},
          {object + "prototype = 'stairs'\nPortal.to = 'landng'",
           R"(4:1: warning: the dungeon "town" has no marker "landng"; did you mean "landing"?)"},
          {object + "Portal.to = 'landing'", R"(3:1: warning: the dungeon "a" has no marker)"},
          {R"(tiled = "maps\town.tmx")",
           R"(1:9: cannot read "dungeons/maps\x09own.tmx": a path must)"},
          {"tiled = 'none.tmx'", R"(1:9: cannot read "dungeons/none.tmx")"},
      });
}

TEST_F(MistakesTest, InTiledXml) {
  const auto map = [](const std::string& body) {
    return "<map width='2' height='1' tilewidth='8' tileheight='8'><tileset firstgid='2'/>\n" +
           body + "</map>";
  };
  const auto object = [&](const std::string& attributes, const std::string& property = "") {
    return map("<objectgroup>\n<object " + attributes + "><properties>\n" + property +
               "</properties></object></objectgroup>");
  };
  const auto data = [&](const std::string& rest) {
    return map("<layer><data " + rest + "</data></layer>");
  };
  ExpectEach(
      "dungeons/a.tmx",
      {
          {"", "1:1: this is not a Tiled map"},
          {"<tileset/>", R"(1:1: expected a Tiled map, not a "tileset")"},
          {"<map>\n<layer></map>", "2:10: this is not valid XML"},
          {"<map orientation='staggered'/>", "1:6: staggered maps are not supported"},
          {"<map tilewidth='0' tileheight='8'/>", "1:6: a Tiled map needs a positive"},
          {map("<tileset firstgid='9' source='s.tsx'/>"), R"(2:23: cannot read "dungeons/s.tsx")"},
          {map(Repeat("<group>", 9999) + Repeat("</group>", 9999)),
           "2:3578: this nests past the limit"},
          {data("encoding='csv'>\n2,x"), R"(3:3: "x" is not a tile id)"},
          {data("encoding='csv'>2"), "2:29: the tile data holds 1 tiles, but"},
          {data("encoding='csv'>1,1"), "2:1: the tile id 1 belongs to no tileset"},
          {data("encoding='base64'>*"), "2:32: the tile data is not valid base64"},
          {data("encoding='base64' compression='zlib'>AAAA"),
           "2:51: the compressed tile data is dam"},
          {data("encoding='base64' compression='zlib'>eJxjYEAAAAAMAAE="),
           "2:51: the tile data decompresses past the limit of 8 bytes"},
          {map("<layer width='99999' height='99999'><data>0</data></layer>"),
           "2:1: 9999800001 tiles are past the limit"},
          {object("x='1e12'"), "3:1: the cell 125000000000,0 is past the limit"},
          {object("x='left'"), R"(3:9: expected a number for "x")"},
          {object("type='wall' width='1e7' height='1e7'"),
           "3:1: this takes the map's layers and shapes"},
          {object("type='Wall'"),
           R"(3:9: warning: the class "Wall" names no prototype; did you mean)"},
          {object("", "<property name='Portal.dugneon' value='town'/>"),
           R"(4:11: unknown field "dugneon" of Portal; did you mean "dungeon"?)"},
          {object("", "<property name='Portal.at' value='3, 4'/>"), "4:28: expected a list"},
          {object("", "<property name='Name.text' value='&#xD800;'/>"), "4:28: the text for"},
          {object("", "<property name='Protal.at' value='[3, 4]'/>"),
           R"(4:11: warning: "Protal.at" is)"},
          {object("", "<property name='Name' value='Bob'/>"),
           R"(4:11: warning: "Name" is ignored)"},
      });
}

TEST_F(MistakesTest, InTiledJson) {
  const std::string head = R"({"tilewidth": 8, "tileheight": 8, "layers": [)"
                           "\n";
  ExpectEach("dungeons/a.tmj", {
                                   {head + "  oops", "2:3: this is not valid JSON"},
                                   {head + Repeat("[", 9999), "2:510: this nests past the limit"},
                                   {head + R"({"x": 0,"type" : "tilelayr"}]})",
                                    R"(2:18: unknown layer type "tilelayr"; did)"},
                                   {head + R"({"type": "tilelayer", "data": [0, 1.5]}]})",
                                    R"(2:35: "1.5" is not a tile id)"},
                                   {head + R"({"type": "group", "properties": {"z": 1e9}}]})",
                                    R"(2:39: "z" must be within)"},
                               });
}

TEST_F(MistakesTest, ContentsThatMultiplyOrNestTooFarAreRefusedAtTheCulprit) {
  std::string doubling = "[p0]\n";
  std::string chain = doubling;
  for (int i = 1; i < 20'000; ++i) {
    doubling += fmt::format("[p{0}]\ncontents = ['p{1}', 'p{1}']\n", i, i - 1);
    chain += fmt::format("[p{}]\ncontents = ['p{}']\n", i, i - 1);
  }
  Write("dungeons/a.toml", "[[object]]\nat = [0, 0]\nprototype = 'p19999'");
  ExpectEach("prototypes/p.toml",
             {
                 {chain, R"(401:1: the contents of "p200" nest 201 deep, past the limit of 200)"},
                 {doubling,
                  R"(39:1: the contents of "p19" multiply to 1048575 objects, past the limit of)"},
             });
  Write("prototypes/p.toml", doubling.substr(0, doubling.find("[p19]")));
  ExpectEach("dungeons/a.toml",
             {
                 {"legend.x = 'p18'\n[[layer]]\nmap = 'xxxxxxxxxx'",
                  R"(1:12: this takes the dungeon "a" past the limit of 4000000 objects)"},
             });
}

TEST_F(MistakesTest, InheritedContentsAreLimitedInAll) {
  std::string text = "[p0]\ncontents = [" + Repeat("'wall',", 2000) + "]\n";
  for (int i = 1; i < 1000; ++i) text += fmt::format("[p{}]\nextends = 'p{}'\n", i, i - 1);
  ExpectEach("prototypes/p.toml", {{text, R"(1004:11: with "p501", prototypes inherit more)"}});
}

TEST_F(MistakesTest, AnIdIsUniqueAcrossTheWorld) {
  const std::string id = "id = '8f1c0a52-7d3e-4b8a-9c11-2a6f0e5d7b90'";
  Write("dungeons/a.toml", "[[object]]\nat = [0, 0]\n" + id);
  ExpectEach("dungeons/b.toml", {
                                    {"[[object]]\nat = [0, 0]\n[[object.contents]]\n" + id,
                                     "4:6: the id 8f1c0a52-7d3e-4b8a-9c11-2a6f0e5d7b90 is already "
                                     "used at dungeons/a.toml:3:6"},
                                });
}

TEST_F(MistakesTest, ABrokenFileHidesNoOtherMistakeAndCausesNone) {
  Write("prototypes/broken.toml", "[goblin]\nName = ");
  Write("dungeons/broken.toml", "[[layer");
  Write("dungeons/a.toml", R"(legend = { g = "goblin", t = "troll" }
object = [{ at = [0, 0], Portal = { dungeon = "broken", to = "gate" } }])");
  Lines places = Diagnostics();
  for (std::string& line : places) line.resize(line.find(':', line.find(':') + 1));
  EXPECT_EQ(places,
            (Lines{"dungeons/a.toml:1", "dungeons/broken.toml:1", "prototypes/broken.toml:2"}));
}

TEST_F(MistakesTest, FloodsAreSummedUp) {
  Write("dungeons/a.toml", Repeat("[[object]]\nat = [0, 0]\nprototype = 'gone'\n", 500));
  const Lines repeated = Diagnostics();
  ASSERT_EQ(repeated.size(), limits::kMaxListedRepeats);
  EXPECT_EQ(
      repeated.back(),
      R"(dungeons/a.toml:30:13: unknown prototype "gone" (and 490 more like it in this file))");

  std::string keys;
  for (int i = 0; i < 5000; ++i) keys += fmt::format("key{} = 1\n", i);
  Write("dungeons/a.toml", keys);
  EXPECT_EQ(Diagnostics().size(), limits::kMaxListedErrors + 1);
}

}  // namespace
}  // namespace realmkeep
