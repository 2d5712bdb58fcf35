// The images and sounds that files name, and that players would never get.

#include "realm/world/source/assets.h"

#include <fmt/core.h>

#include "dungeon/properties/standard.h"
#include "tests/realm/world/scratch_world.h"

namespace realmkeep {
namespace {

class AssetsTest : public ScratchWorld {
 protected:
  AssetsTest() { Write("assets/things/Red Gem.png", "png"); }

  // Why a Sprite with this image is warned of; "" if it is not.
  std::string FaultOfSprite(const std::string& image, const WorldReadOptions& options = {}) const {
    Write("prototypes/p.toml", fmt::format("gem.Sprite.image = '{}'", image));
    const Lines lines = Diagnostics(options);
    if (lines.empty()) return "";
    const std::string start =
        fmt::format("prototypes/p.toml:1:20: warning: the image \"{}\" will not be shown: ", image);
    return lines[0].starts_with(start) ? lines[0].substr(start.size()) : lines[0];
  }
};

TEST_F(AssetsTest, AMissingImageIsNamedWithTheNearestThatIsThere) {
  EXPECT_EQ(FaultOfSprite("assets/things/Red Gem.png"), "");
  for (const char* wrong : {"assets/things/red gem.PNG", "assets/things/Red Gem.webp",
                            "assets/Red Gem.png", "assets/things/Red Gme.png"}) {
    EXPECT_EQ(FaultOfSprite(wrong),
              R"(there is no such file; did you mean "assets/things/Red Gem.png"?)");
  }
  EXPECT_EQ(FaultOfSprite("assets/things"), "there is no such file");
}

TEST_F(AssetsTest, AnImageThatIsThereButWouldNotBeServedIsNamed) {
  for (const char* path : {"art/a.png", "assets/.a.png", "assets/a.psd", "assets/big.png"}) {
    Write(path, "bytes");
  }
  create_symlink("../art/a.png", directory_ / "assets/link.png");
  resize_file(directory_ / "assets/big.png", limits::kMaxAssetBytes + 1);

  EXPECT_EQ(FaultOfSprite("art/a.png"), "it is not under assets/, and no Tiled map names it");
  EXPECT_EQ(FaultOfSprite("assets/.a.png"), "no part of a path may start with a dot");
  EXPECT_EQ(FaultOfSprite("assets/../art/a.png"), "no part of a path may start with a dot");
  EXPECT_EQ(FaultOfSprite("assets/a.psd"), "it is no kind of image that browsers draw");
  EXPECT_EQ(FaultOfSprite("assets/link.png"),
            "a link leads it out of assets/, or to a hidden file");
  EXPECT_TRUE(FaultOfSprite("assets/big.png").starts_with("its size of"));
}

TEST_F(AssetsTest, TheImageOfAnyMapIsServedWhetherTheMapIsReadOrWasBuilt) {
  Write("art/tiles.png", "png");
  EXPECT_EQ(FaultOfSprite("art/tiles.png", {.other_images = {"art/tiles.png"}}), "");
  Write("dungeons/a.tmx", R"(<map width="1" height="1" tilewidth="8" tileheight="8">
    <tileset firstgid="1" tilewidth="8" tileheight="8" columns="1">
      <image source="../art/tiles.png" width="8" height="8"/>
    </tileset></map>)");
  EXPECT_EQ(FaultOfSprite("art/tiles.png"), "");
}

TEST_F(AssetsTest, SpritesAreCheckedInLegendsObjectsContentsAndCells) {
  Write("dungeons/a.toml", R"(legend.x.Sprite.image = 'assets/1.png'
[[object]]
at = [0, 0]
contents = [{ Sprite.image = 'assets/2.png' }]
[[cell]]
at = [0, 0]
Sprite.image = 'assets/3.png')");
  Lines places = Diagnostics();
  for (std::string& line : places) line.erase(line.find(": warning"));
  EXPECT_EQ(places,
            (Lines{"dungeons/a.toml:1:25", "dungeons/a.toml:4:30", "dungeons/a.toml:7:16"}));
}

TEST_F(AssetsTest, OnlyAScriptsWholePathsAreChecked) {
  Write("scripts/a.lua", R"lua(-- "assets/comment.ogg"
--[==[ ]] "assets/comment.ogg"
]==]
local fine = { "assets/things/Red Gem.png", "assets/things/", "assets/%d.ogg", "assets/step" .. 1,
  "say \"assets/quoted.ogg\"", [[ 'assets/quoted.ogg' ]] }
local wrong = { 'assets/things/red gem.png', "é", [[assets/bell.ogg]] }
)lua");
  const std::vector<Diagnostic> found =
      ReadTypes(directory_, StandardProperties(), {})->diagnostics;
  ASSERT_EQ(found.size(), 2);
  EXPECT_TRUE(found[0].ToString().ends_with(
      R"(a.lua:6:17: warning: "assets/things/red gem.png" will not be served: there is no such )"
      R"(file; did you mean "assets/things/Red Gem.png"?)"));
  EXPECT_TRUE(found[1].ToString().ends_with(
      R"(a.lua:6:51: warning: "assets/bell.ogg" will not be served: there is no such file)"));
}

}  // namespace
}  // namespace realmkeep
