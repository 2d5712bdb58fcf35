// Images that would be served from outside the world directory.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/realm/world/scratch_world.h"

namespace realmkeep {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

class OutsideTest : public ScratchWorld {
 protected:
  OutsideTest() {
    Write("art/tiles.png", "png");
    // Its name begins with that of the world's own folder.
    Write(outside_ / "tiles.png", "png");
  }

  Lines DiagnosticsOfMapWith(const std::string& image) const {
    Write("dungeons/a.tmx", fmt::format(R"(<map width="1" height="1" tilewidth="8" tileheight="8">
      <tileset firstgid="1" tilewidth="8" tileheight="8" columns="1">
        <image source="{}" width="8" height="8"/>
      </tileset></map>)",
                                        image));
    return Diagnostics();
  }

  const std::filesystem::path outside_ = directory_.string() + "-art";
};

TEST_F(OutsideTest, AMapsImageIsWarnedOfByWhicheverWayItLeavesTheWorld) {
  create_symlink(outside_ / "tiles.png", directory_ / "art/link.png");
  create_directory_symlink(outside_, directory_ / "linked");
  for (const std::string& image :
       Lines{"../../" + outside_.filename().string() + "/tiles.png", outside_ / "tiles.png",
             "../art/link.png", "../linked/tiles.png"}) {
    EXPECT_THAT(DiagnosticsOfMapWith(image),
                ElementsAre(AllOf(StartsWith("dungeons/a.tmx:3:"), HasSubstr("warning"),
                                  HasSubstr("outside the world"))))
        << image;
  }
}

TEST_F(OutsideTest, AnImageThatStaysInsideIsNotWhateverItsPathLooksLike) {
  create_symlink("tiles.png", directory_ / "art/link.png");
  for (const std::string& image :
       Lines{"../art/tiles.png", directory_ / "art/tiles.png", "../art/link.png",
             "../../" + directory_.filename().string() + "/art/tiles.png"}) {
    EXPECT_THAT(DiagnosticsOfMapWith(image), IsEmpty()) << image;
  }
}

TEST_F(OutsideTest, SoIsOneThatADungeonFileLists) {
  Write("dungeons/a.toml", fmt::format("images = ['{}/tiles.png']", outside_.string()));
  EXPECT_THAT(Diagnostics(), ElementsAre(HasSubstr("outside the world")));
}

TEST_F(OutsideTest, SoIsAFolderOfAssetsThatIsALinkToElsewhere) {
  create_directory_symlink(outside_, directory_ / "assets");
  EXPECT_THAT(Diagnostics(), ElementsAre(HasSubstr("outside the world")));
}

}  // namespace
}  // namespace realmkeep
