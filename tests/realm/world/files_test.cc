// Which files are read, and how their bytes become text.

#include <absl/strings/str_replace.h>
#include <sys/stat.h>

#include "base/limits.h"
#include "tests/realm/world/scratch_world.h"

namespace realmkeep {
namespace {

using FilesTest = ScratchWorld;

constexpr char kTinyMap[] = R"(<map width="3" height="2" tilewidth="8" tileheight="8"/>)";

std::string Utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST_F(FilesTest, ReadsTheSameHoweverAFileWasSaved) {
  const std::string clean = "legend.'🌲' = {}\n[[layer]]\nmap = '''\n🌲 🌲\n 🌲\n'''\n";
  const std::u16string wide = u"legend.'🌲' = {}\r\n[[layer]]\r\nmap = '''\r\n🌲 🌲\r\n 🌲\r\n'''";
  for (const std::string& bytes : {
           clean,
           "\xEF\xBB\xBF" + clean,
           absl::StrReplaceAll(clean, {{"\n", "\r\n"}}),
           absl::StrReplaceAll(clean, {{"\n", "\r"}}),
           absl::StrReplaceAll(clean, {{"\n", "   \n"}}),
           absl::StrReplaceAll(clean, {{"\n", " \t\r\n"}}),
           Utf16(wide, false),
           Utf16(wide, true),
           Utf16(u"\uFEFF" + wide, false),
           Utf16(u"\uFEFF" + wide, true),
       }) {
    Write("dungeons/a.toml", bytes);
    EXPECT_EQ(Objects(), (Lines{"0,0,0 _", "2,0,0 _", "1,1,0 _"})) << bytes;
    EXPECT_EQ(BoundsOfA(), "0,0 to 2,1") << bytes;
  }
}

TEST_F(FilesTest, ReadsXmlInTheEncodingThatItDeclares) {
  Write("prototypes/p.toml", "['café']");
  Write("dungeons/a.tmx",
        "<?xml version='1.0' encoding='ISO-8859-1'?><map tilewidth='8' tileheight='8'>"
        "<objectgroup><object type='caf\xE9'/></objectgroup></map>");
  EXPECT_EQ(Objects(), Lines{"0,0,0 café"});
}

TEST_F(FilesTest, NamesDungeonsByPathAndPassesOverOtherFiles) {
  Write("dungeons/Caves/Level 2.b.TOML", "");
  Write("dungeons/town.Tmx", kTinyMap);
  for (const char* other : {".hidden.toml", "._town.toml", "town.toml~", "#town.toml#", "set.tsx",
                            "set.tsj", "door.tx", "map.json", ".git/x.toml"}) {
    Write(std::string("dungeons/") + other, "\xFF");
  }
  create_directory_symlink("..", directory_ / "dungeons/Caves/up");
  create_directory_symlink(directory_, directory_ / "dungeons/root");
  Write("../elsewhere/inn.toml", "");
  create_directory_symlink("../../elsewhere", directory_ / "dungeons/linked");
  EXPECT_EQ(ReadClean().dungeon_names, (Lines{"Caves/Level 2.b", "linked/inn", "town"}));
}

TEST_F(FilesTest, ATiledMapBesideTheFileThatNamesItIsOneDungeon) {
  Write("dungeons/a.tmx", kTinyMap);
  Write("dungeons/a.toml", "tiled = './a.tmx'");
  EXPECT_EQ(BoundsOfA(), "0,0 to 2,1");
  Write("dungeons/a.toml", "");
  EXPECT_EQ(
      Diagnostics(),
      Lines{R"(dungeons/a.tmx:1:1: this file and "dungeons/a.toml" both make the dungeon "a"; )"
            R"(rename one, or name this one there with "tiled")"});
}

TEST_F(FilesTest, FollowsRelativeAbsoluteAndWindowsPaths) {
  Write("maps/m.tmx", kTinyMap);
  for (const std::string& path :
       Lines{"../maps/m.tmx", "..\\maps\\m.tmx", directory_ / "maps/m.tmx"}) {
    Write("dungeons/a.toml", "tiled = '" + path + "'");
    EXPECT_EQ(BoundsOfA(), "0,0 to 2,1") << path;
  }
}

TEST_F(FilesTest, RefusesPipesAndOversizedFiles) {
  Write("dungeons/big.toml", "");
  resize_file(directory_ / "dungeons/big.toml", limits::kMaxFileBytes + 1);
  ASSERT_EQ(mkfifo((directory_ / "dungeons/pipe.toml").c_str(), 0600), 0);
  EXPECT_EQ(
      Diagnostics(),
      (Lines{
          R"(dungeons/big.toml:1:1: cannot read "dungeons/big.toml": its size of 67108865 )"
          "bytes is past the limit of 67108864",
          R"(dungeons/pipe.toml:1:1: cannot read "dungeons/pipe.toml": it is not a regular file)"}));
}

TEST_F(FilesTest, SuggestsInitWhereThereIsNoWorld) {
  remove(directory_ / "realm.toml");
  EXPECT_EQ(Diagnostics(), Lines{"realm.toml:1:1: there is no such file, so this is not a world "
                                 "directory; make one with `realmctl init DIR`"});
}

TEST_F(FilesTest, ReadsOnlyWantedDungeonsButKnowsAllNames) {
  Write("dungeons/a.toml", R"(
object = [{ at = [0, 0], Portal = { dungeon = "b", to = "unknowable" } },
          { at = [0, 0], Portal.dungeon = "created" }])");
  Write("dungeons/b.toml", "not TOML");
  std::vector<std::pair<size_t, size_t>> progress;
  const World world =
      Read({.wanted = [](std::string_view name) { return name == "a"; },
            .other_dungeons = {"created", "a"},
            .progress = [&](size_t done, size_t total) { progress.emplace_back(done, total); }});
  EXPECT_TRUE(world.diagnostics.empty());
  EXPECT_EQ(world.dungeon_names, (Lines{"a", "b"}));
  EXPECT_EQ(world.plans.size(), 1);
  EXPECT_EQ(progress, (decltype(progress){{1, 1}}));
}

TEST_F(FilesTest, NoticesAChangeToAnyFileOfADungeonButNotToItsLineEnds) {
  Write("dungeons/a.toml", "tiled = '../maps/m.tmx'\n");
  Write("maps/m.tmx", R"(<map tilewidth="8" tileheight="8"><tileset source="s.tsx"/></map>)");
  Write("maps/s.tsx", "<tileset/>");
  const PlanSource source = ReadClean().plans.at("a").source;
  EXPECT_EQ(source.name, "a");
  EXPECT_EQ(source.files, (Lines{"dungeons/a.toml", "maps/m.tmx", "maps/s.tsx"}));
  Write("dungeons/a.toml", "tiled = '../maps/m.tmx'\r\n");
  EXPECT_FALSE(HasChanged(directory_, source));
  Write("maps/s.tsx", "<tileset name='s'/>");
  EXPECT_TRUE(HasChanged(directory_, source));
  remove(directory_ / "maps/s.tsx");
  EXPECT_TRUE(HasChanged(directory_, source));
}

}  // namespace
}  // namespace realmkeep
