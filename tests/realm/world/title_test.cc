#include "tests/realm/world/scratch_world.h"

namespace realmkeep {
namespace {

using TitleTest = ScratchWorld;

constexpr const char* kTitledMap = R"(<map width="1" height="1" tilewidth="8" tileheight="8">
  <properties><property name="title" value="The Grotto"/></properties></map>)";

TEST_F(TitleTest, ComesFromTheFileOrElseFromItsTiledMap) {
  Write("dungeons/map.tmx", kTitledMap);
  Write("dungeons/over.toml", "tiled = 'map.tmx'");
  Write("dungeons/own.toml", "tiled = 'map.tmx'\ntitle = 'The Barrow'");
  const World world = ReadClean();
  EXPECT_EQ(world.plans.at("map").title, "The Grotto");
  EXPECT_EQ(world.plans.at("over").title, "The Grotto");
  EXPECT_EQ(world.plans.at("own").title, "The Barrow");
}

TEST_F(TitleTest, MustBeOneShortLine) {
  Write("dungeons/a.toml", R"(title = "two\nlines")");
  Write("dungeons/b.toml", "title = 7");
  Write("dungeons/c.toml", "title = '" + std::string(201, 'x') + "'");
  EXPECT_EQ(Diagnostics(),
            (Lines{"dungeons/a.toml:1:9: a title must be one line of text",
                   "dungeons/b.toml:1:9: a title must be one line of text",
                   "dungeons/c.toml:1:9: a title of 201 bytes is past the limit of 200"}));
}

}  // namespace
}  // namespace realmkeep
