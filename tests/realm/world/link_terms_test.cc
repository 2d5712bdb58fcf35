#include <gmock/gmock.h>

#include "base/url.h"
#include "proto/sources.pb.h"
#include "tests/realm/world/scratch_world.h"

namespace realmkeep {
namespace {

class LinkTermsTest : public ScratchWorld {
 protected:
  LinkTermsTest() {
    Write("prototypes/all.toml", "[coin]");
    Write("dungeons/a.toml", "");
  }

  const std::string key_ = "key = '" + std::string(64, 'A') + "'\n";
  const std::string link_ = "[links.isles]\n" + key_ + "admits = ['coin']\ndungeon = 'a'\n";
};

TEST_F(LinkTermsTest, AreReadWithTheirDefaults) {
  Write("realm.toml",
        link_ + "url = 'https://isles.example.com/realm/'\nat = [1, 2]\nmaps.doubloon = 'coin'");
  const World world = ReadClean();
  const proto::LinkTerms& terms = *world.settings.links.at("isles");
  EXPECT_EQ(terms.key(), std::string(32, '\xAA'));
  EXPECT_EQ(terms.url(), "https://isles.example.com/realm");
  EXPECT_EQ(terms.y(), 2);
  EXPECT_EQ(terms.maps(0).foreign() + terms.maps(0).local(), "doublooncoin");
  EXPECT_EQ(terms.ledger_days(), 90);
}

TEST_F(LinkTermsTest, MistakesAreNamed) {
  for (const auto& [text, expected] : std::initializer_list<std::pair<std::string, std::string>>{
           {"[links.isles]\nkey = 'abc'\nadmits = []\ndungeon = 'a'", "2:7: that is no key"},
           {"[links.isles]\n" + key_ + "dungeon = 'a'", "admits"},
           {"[links.isles]\n" + key_ + "dungeon = 'a'\nadmits = ['coim']",
            R"(did you mean "coin"?)"},
           {"[links.'the isles']\n" + key_ + "dungeon = 'a'\nadmits = []", "cannot name a link"},
           {link_ + "[links.other]\n" + key_ + "dungeon = 'a'\nadmits = []",
            "has this key already"},
           {link_ + "url = '127.0.0.1:8090'", "5:7: \"127.0.0.1:8090\" is no url"},
           {link_ + "telnet = 'isles'", "is no address"},
           {link_ + "maps.gold = 'silver'", "silver"},
           {link_ + "keeps = ['Nane']", R"(did you mean "Name"?)"},
           {link_ + "refuses = ['Name.txt']", R"(did you mean "text"?)"},
           {link_ + "keeps = ['Stack']", "must cross with it"},
           {link_ + "refuses = ['Stack.count']", "must cross with it"},
           {link_ + "url = 'http://127.0.0.1:8090/link'", "the other realm's page"},
           {link_ + "per_second = 0", "5:14"},
           {link_ + "adnits = []", R"(did you mean "admits"?)"},
       }) {
    Write("realm.toml", text);
    EXPECT_THAT(Diagnostics(), testing::ElementsAre(testing::HasSubstr(expected))) << text;
  }
}

TEST_F(LinkTermsTest, PortalToARealmWithNoLinkGetsAWarning) {
  Write("realm.toml", link_);
  Write("dungeons/a.toml", "[[object]]\nat = [0, 0]\nPortal = { realm = 'isle' }");
  EXPECT_THAT(
      Diagnostics(),
      testing::ElementsAre(testing::HasSubstr(
          R"(warning: realm.toml has no link "isle", so this portal is shut; did you mean "isles"?)")));
}

TEST(UrlTest, HasAnAddressOrIsRefused) {
  const auto address_of = [](const char* text) {
    return Url::Parse(text).value_or(Url()).address();
  };
  EXPECT_EQ(address_of("http://a.example/"), "a.example:80");
  EXPECT_EQ(address_of("https://[::1]"), "[::1]:443");
  EXPECT_EQ(address_of("http://[::1]:8/x"), "[::1]:8");
  for (const char* text : {"", "http://", "ftp://a", "http://a:0", "http://a:65536", "http://a:",
                           "http://u@a", "http://a/?x", "http://a/#x", "http://::1", "http://a b"})
    EXPECT_FALSE(Url::Parse(text).has_value()) << text;
}

}  // namespace
}  // namespace realmkeep
