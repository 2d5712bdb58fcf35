#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <utility>

#include "tests/realm/world/scratch_world.h"

namespace realmkeep {
namespace {

using ClusterSettingsTest = ScratchWorld;

TEST_F(ClusterSettingsTest, AreAbsentWithoutTheTableAndHaveDefaultsInIt) {
  EXPECT_FALSE(ReadClean().settings.cluster.has_value());
  Write("realm.toml", "[cluster]");
  const Settings::Cluster usual = ReadClean().settings.cluster.value_or(Settings::Cluster{"none"});
  EXPECT_EQ(usual.postgres, "");
  EXPECT_EQ(usual.listen, "127.0.0.1:0");
  EXPECT_TRUE(usual.rebalance);

  Write("realm.toml",
        "[cluster]\npostgres = 'host=db'\nlisten = '[::]:7'\nadvertise = 'a:8'\nrebalance = false");
  const Settings::Cluster given = ReadClean().settings.cluster.value_or(Settings::Cluster());
  EXPECT_EQ(given.postgres, "host=db");
  EXPECT_EQ(given.listen, "[::]:7");
  EXPECT_EQ(given.advertise, "a:8");
  EXPECT_FALSE(given.rebalance);
}

TEST_F(ClusterSettingsTest, MistakesAreNamedWithoutThePassword) {
  const std::string address = "'postgresql://realm:hunter2@db:5432/realm'";
  for (const auto& [text, expected] : {
           std::pair<std::string, std::string>{"cluster = " + address, "1:11: expected a table"},
           {"[cluster]\npostgres = [" + address + "]", "2:12: postgres must be the database's"},
           {"[cluster]\npostgres = ''", "2:12: postgres must be the database's"},
           {"[cluster]\npostgres = postgresql://realm:hunter2@db/realm", "2:12: "},
           {"[cluster]\npostgress = " + address, R"(did you mean "postgres"?)"},
           {"[cluster]\nlisten = " + address, "2:10: listen is no address"},
           {"[cluster]\nadvertise = 'a:0'", "2:13: advertise is no address"},
           {"[cluster]\nrebalance = " + address, "2:13: expected true or false"},
       }) {
    Write("realm.toml", text);
    EXPECT_THAT(Diagnostics(),
                testing::ElementsAre(testing::AllOf(testing::HasSubstr(expected),
                                                    testing::Not(testing::HasSubstr("hunter2")))));
  }
}

TEST_F(ClusterSettingsTest, APasswordThatOthersCanReadGetsAWarning) {
  const auto warns = [&](const std::string& address, std::filesystem::perm_options others) {
    Write("realm.toml", "[cluster]\npostgres = '" + address + "'");
    permissions(directory_ / "realm.toml", std::filesystem::perms::others_read, others);
    return !Diagnostics().empty();
  };
  using enum std::filesystem::perm_options;
  EXPECT_TRUE(warns("postgresql://realm:x@db/realm", add));
  EXPECT_TRUE(warns("postgresql://db/realm?password=x", add));
  EXPECT_TRUE(warns("host=db password = x", add));
  EXPECT_FALSE(warns("postgresql://realm@db:5432/realm", add));
  EXPECT_FALSE(warns("postgresql://db:5432/passwords", add));
  EXPECT_FALSE(warns("postgresql://realm:x@db/realm", remove));
}

}  // namespace
}  // namespace realmkeep
