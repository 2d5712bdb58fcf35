#include "realm/world/catalog_sources.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/check.h"
#include "base/status.h"
#include "dungeon/properties/standard.h"
#include "proto/catalog.pb.h"
#include "realm/world/common_properties.h"
#include "tests/realm/world/sample.pb.h"
#include "tests/realm/world/scratch_world.h"

namespace realmkeep {
namespace {

class CatalogSourcesTest : public ScratchWorld {
 protected:
  struct Edition {
    proto::Catalog saved;
    std::string sources;
  };

  CatalogSourcesTest() {
    Write("realm.toml",
          "services.bank = 'lamp'\n"
          "players = { prototype = 'lamp', dungeon = 'town', at = [0, 0], swap_places = true, "
          "diagonal_steps = true }\n"
          "bridge = { connect = 'host:1', secret = 'hunter2' }\n"
          "cluster.postgres = 'password=hunter2'");
    Write("dungeons/town.toml", "");
    Write("scripts/deep/glow.lua", "realm.property('Glow', { watts = 40 })");
    Write("prototypes/all.toml",
          "lamp = { Glow.watts = 60, Fuel.oil = 2 }\ngate.Portal.dungeon = 'town'\n"
          "hole.Portal.dungeon = 'created'");
    Write("interactions/rub.toml", "rub.steps = []");
    Write("messages.toml", "goodbye.shutting_down = 'Farewell.'");
  }

  static PropertyRegistry Older() {
    return StandardProperties().Add({.name = "Fuel", .fields = {{"oil", int64_t{0}}}});
  }

  static PropertyRegistry Newer() {
    return StandardProperties()
        .Add({.name = "Wick"})
        .Add({.name = "Fuel", .fields = {{"gas", false}, {"oil", int64_t{0}}}});
  }

  Edition Author(const PropertyRegistry& native, const proto::Catalog* before = nullptr) const {
    const WorldTypes types = ReadTypes(directory_, native, before).value();
    RK_CHECK(types.types != nullptr);
    const WorldReadOptions options{.other_dungeons = {"created"}};
    World world = ReadWorld(directory_, *types.types, options);
    for (const Diagnostic& found : world.diagnostics)
      EXPECT_TRUE(found.warning) << found.ToString();
    Edition edition{.sources = PackSources(types, world, options.other_dungeons)};
    const auto catalog = Catalog::Create(types.types, std::move(world.prototypes), before).value();
    EXPECT_TRUE(edition.saved.ParseFromString(*catalog->serialized()));
    return edition;
  }

  static std::string FailureOf(const PropertyRegistry& native, const Edition& edition) {
    return std::string(
        MessageOf(CompileSources(native, edition.saved, edition.sources, "cluster").status()));
  }

  static CommonProperties OfBoth() {
    CommonProperties common;
    for (const auto& [node, native] : {std::pair("old", Older()), {"new", Newer()}}) {
      const std::vector<std::string> names = ListNatives(native);
      common.Add(node, {names.begin(), names.end()});
    }
    return common;
  }
};

TEST_F(CatalogSourcesTest, CompileToTheSameCatalogWithoutTheDiskAndHoldNoSecret) {
  const Edition first = Author(Older());
  // What is retired keeps its number, and a script takes the place of one of the kit's properties.
  Write("scripts/deep/glow.lua", "realm.property('Door', { creaks = true })");
  Write("prototypes/all.toml", "torch.Door = {}\nlamp = {}\nhole.Portal.dungeon = 'created'");
  const Edition second = Author(Older(), &first.saved);
  remove_all(directory_);

  for (const Edition& edition : {first, second}) {
    EXPECT_THAT(edition.sources, testing::Not(testing::HasSubstr("hunter2")));
    const auto catalog = CompileSources(Older(), edition.saved, edition.sources, "cluster");
    ASSERT_TRUE(catalog.ok()) << catalog.status();
    EXPECT_EQ(*(*catalog)->serialized(), edition.saved.SerializeAsString());
    const Logic& logic = (*catalog)->logic();
    EXPECT_EQ(logic.services.at("bank"), "lamp");
    EXPECT_TRUE(logic.manners.swap_places);
    EXPECT_TRUE(logic.manners.diagonal_steps);
    EXPECT_EQ(logic.manners.start.dungeon, "town");
    EXPECT_NE(logic.interactions, nullptr);
    EXPECT_EQ((*catalog)->phrases().Text("goodbye.shutting_down"), "Farewell.");
  }
}

TEST_F(CatalogSourcesTest, ANewerProgramFollowsWithoutChangingTheCatalog) {
  const Edition edition = Author(Older());
  const auto catalog = CompileSources(Newer(), edition.saved, edition.sources, "cluster");
  ASSERT_TRUE(catalog.ok()) << catalog.status();
  EXPECT_EQ((*catalog)->revision(), edition.saved.revision());
  EXPECT_EQ((*catalog)->types().Find("Wick"), nullptr);
  for (int number = 0; number < edition.saved.types_size(); ++number) {
    EXPECT_EQ((*catalog)->types().FindByNumber(number)->name, edition.saved.types(number).name());
  }
}

TEST_F(CatalogSourcesTest, AProgramThatLacksALivePropertyIsRefusedButNotForAnInertOne) {
  const Edition newer = Author(Newer());
  EXPECT_THAT(FailureOf(Older(), newer), testing::HasSubstr("lacks the native property Wick,"));
  EXPECT_THAT(FailureOf(StandardProperties(), newer), testing::HasSubstr("properties Wick, Fuel,"));
  EXPECT_EQ(FailureOf(Older(), Author(Older(), &newer.saved)), "");
}

TEST_F(CatalogSourcesTest, SourcesThatDoNotMakeTheSavedCatalogAreRefused) {
  const Edition first = Author(Older());
  EXPECT_THAT(FailureOf(Older(), {first.saved, ""}), testing::HasSubstr("are not saved with it"));
  Write("prototypes/more.toml", "torch.Fuel.gas = true");
  PropertyRegistry with_gas = StandardProperties();
  with_gas.Add(Newer().definitions().back());
  const Edition second = Author(with_gas, &first.saved);
  const PropertyRegistry without_oil = StandardProperties().Add(
      {.name = "Fuel", .compiled_state = &test::Sample::default_instance()});
  EXPECT_THAT(FailureOf(without_oil, second),
              testing::HasSubstr(R"(prototypes/all.toml:1:32: unknown field "oil")"));
  EXPECT_THAT(FailureOf(Newer(), {first.saved, second.sources}),
              testing::HasSubstr(R"("torch" differs)"));
  Write("scripts/more.lua", "realm.property('Smoke', {})");
  EXPECT_THAT(FailureOf(Newer(), {second.saved, Author(with_gas, &second.saved).sources}),
              testing::HasSubstr("give the property Smoke a number"));
}

TEST_F(CatalogSourcesTest, TellWhichFilesOfADiskDiffer) {
  const Edition edition = Author(Older());
  const auto differing = [&] {
    return FilesThatDiffer(directory_, ReadSettingsAlone(directory_).settings, edition.sources);
  };
  EXPECT_EQ(differing(), Lines{});
  Write("realm.toml", "");
  Write("prototypes/all.toml", "");
  Write("scripts/new.lua", "");
  remove(directory_ / "messages.toml");
  EXPECT_EQ(differing(),
            (Lines{"realm.toml", "messages.toml", "prototypes/all.toml", "scripts/new.lua"}));
}

TEST_F(CatalogSourcesTest, ANewPropertyWaitsUntilAllNodesHaveIt) {
  Lines notes;
  const PropertyRegistry common =
      OfBoth().Select(Newer(), *PropertyTypes::Create(Older()).value(), notes);
  EXPECT_THAT(notes, testing::ElementsAre(testing::HasSubstr(
                         "Wick is left out, as the program of the node old lacks it")));
  EXPECT_EQ(FailureOf(Older(), Author(common)), "");

  // A node that is about to be turned away takes nothing out of use.
  EXPECT_EQ(
      OfBoth().Select(Newer(), *PropertyTypes::Create(Newer()).value(), notes).definitions().size(),
      Newer().definitions().size());
}

TEST_F(CatalogSourcesTest, ANewFieldWaitsUntilAllNodesHaveIt) {
  const WorldTypes types = ReadTypes(directory_, Newer(), nullptr).value();
  const auto verdict = [&] {
    return std::string(
        MessageOf(OfBoth().CheckFields(ReadWorld(directory_, *types.types).prototypes)));
  };
  EXPECT_EQ(verdict(), "");
  Write("prototypes/more.toml", "box.contents = [{ prototype = 'lamp', Fuel.gas = true }]");
  EXPECT_THAT(verdict(), testing::HasSubstr("box: the program of the node old lacks the field "
                                            "Fuel.gas"));
}

}  // namespace
}  // namespace realmkeep
