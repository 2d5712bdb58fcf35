// Where a dungeon file's layers and bounds lie.

#include "tests/realm/world/scratch_world.h"

namespace realmkeep {
namespace {

class LayoutTest : public ScratchWorld {
 protected:
  LayoutTest() { Write("prototypes/p.toml", "[wall]"); }
};

TEST_F(LayoutTest, ALayerIsDrawnFromItsOrigin) {
  Write("dungeons/a.toml", R"(legend.x = 'wall'
    layer = [{ origin = [-3, 5], z = 2, map = " x\nx" }])");
  EXPECT_EQ(Objects(), (Lines{"-2,5,2 wall", "-3,6,2 wall"}));
  EXPECT_EQ(BoundsOfA(), "-3,5 to -2,6");
}

TEST_F(LayoutTest, StatedBoundsWinOverThoseOfTheLayers) {
  Write("dungeons/a.toml",
        "bounds = [[1, -2], [3, 4]]\nlegend.x = 'wall'\nlayer = [{ map = 'x' }]");
  EXPECT_EQ(BoundsOfA(), "1,-2 to 3,4");
}

TEST_F(LayoutTest, MistakesAreNamed) {
  Write("dungeons/a.toml", "bounds = [0, 0, 3, 4]");
  Write("dungeons/b.toml", "bounds = [[3, 4], [0, 0]]");
  Write("dungeons/c.toml", "bounds = [[0, 0], [3, 4]]\nbounded = false");
  Write("dungeons/d.toml", "layer = [{ origin = [60000000, 0], map = 'xx' }]");
  Write("dungeons/e.toml", "images = ['art/none.png']");
  EXPECT_EQ(
      Diagnostics(),
      (Lines{
          R"(dungeons/a.toml:1:10: "bounds" must be [[west, north], [east, south]])",
          R"(dungeons/b.toml:1:10: "bounds" must be [[west, north], [east, south]])",
          R"(dungeons/c.toml:1:1: "bounds" and "bounded = false" exclude each other)",
          ("dungeons/d.toml:1:42: this map reaches 60000001,0, which is past the limit of 60000000 "
           "either way"),
          R"(dungeons/e.toml:1:11: warning: there is no image "art/none.png")"}));
}

}  // namespace
}  // namespace realmkeep
