#include "dungeon/command/picture.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/stacks.h"
#include "tests/dungeon/command/command_test.h"

namespace realmkeep::command {
namespace {

class WordingTest : public CommandTest {
 protected:
  void Reword(const std::map<std::string, Phrase>& phrases) {
    const auto book = std::make_shared<Phrasebook>(Phrasebook::BuiltIn());
    for (const auto& [key, phrase] : phrases)
      ASSERT_EQ(book->Override(key, phrase), absl::OkStatus());
    logic.phrasebook = book;
  }
};

TEST_F(WordingTest, AStackIsCounted) {
  prototypes["coin"]["Stack"] = "count: 10";
  Arrange([&] {
    Spawn("coin");
    SpawnPlayer("Bob", {1, 0});
  });
  EXPECT_EQ(Type("take the coins"), "You take 10 coins.");
  EXPECT_EQ(Type("give coins to bob"), "You give 10 coins to Bob.|Ann gives you 10 coins.");
}

TEST_F(WordingTest, ANamesOwnPluralIsShownAndUnderstood) {
  prototypes["bread"] = {{"Name", "text: 'loaf'"},
                         {"Plural", "text: 'loaves'"},
                         {"Portable", ""},
                         {"Stack", "count: 2"}};
  prototypes["darts"] = {{"Portable", ""}};
  Arrange([&] { Spawn("bread"); });
  EXPECT_EQ(Type("take loaves"), "You take 2 loaves.");
  Do([&] {
    EXPECT_EQ(MessageOf(kit::Spend(hero_, "bread", 5)), "that takes 5 loaves, and you have 2");
    EXPECT_EQ(MessageOf(kit::Spend(hero_, "key", 1)), "that takes 1 iron key, and you have 0");
    EXPECT_EQ(MessageOf(kit::Spend(hero_, "darts", 3)), "that takes 3 darts, and you have 0");
  });
}

TEST_F(WordingTest, ScriptsGetTheSameNames) {
  Script(R"(realm.command("name", { arguments = { "thing" } }, function(player, it)
    player:tell(table.concat({ it:name(), it:the(), it:counted(), it:counted(0) }, "/"))
  end))");
  prototypes["coin"]["Stack"] = "count: 10";
  Arrange([&] {
    Spawn("coin");
    Spawn("key");
  });
  EXPECT_EQ(Type("name coin"), "coin/10 coins/10 coins/0 coins");
  EXPECT_EQ(Type("name key"), "iron key/the iron key/1 iron key/0 iron keys");
}

TEST_F(WordingTest, AWorldRewordsArticlesPluralsRefusalsAndHelp) {
  Reword({{"name.the", {"la {name}"}},
          {"name.plural", {"{name}j"}},
          {"command.articles", {"la"}},
          {"command.done.take", {"{thing}: prenita!"}},
          {"command.done.drop", {""}},
          {"kit.carry.not_portable", {"{thing} tro pezas"}},
          {"help.verbs.drop.does", {"demetu"}}});
  prototypes["coin"]["Stack"] = "count: 3";
  Arrange([&] {
    for (const char* thing : {"key", "coin", "chest"}) Spawn(thing);
  });
  EXPECT_EQ(Type("take la key"), "La iron key: prenita!");
  EXPECT_EQ(Type("take coinj"), "3 coinj: prenita!");
  EXPECT_EQ(Type("take chest"), "no: la chest tro pezas");
  EXPECT_EQ(Type("drop key"), "");
  EXPECT_THAT(Type("help drop"), testing::EndsWith(" demetu"));
}

TEST_F(WordingTest, TheMapBearsTheTitleAndABuilderStillLearnsTheName) {
  Arrange([&] { core().saved_title = "Sweet Home"; });
  Do([&] { EXPECT_EQ(DrawView(hero_, 0, {.colored = false}), "[home 0,0] Sweet Home\n@\n"); });
  EXPECT_THAT(Type("inspect", {.role = Role::kBuilder}), testing::HasSubstr("at home:0,0"));
}

TEST(SentenceTest, AnyTextBecomesOneWithoutHarm) {
  const std::pair<const char*, const char*> cases[] = {{"", ""},
                                                       {"it is shut", "It is shut."},
                                                       {"Shut.", "Shut."},
                                                       {"no!", "No!"},
                                                       {"écrasé", "Écrasé."},
                                                       {"дверь заперта", "Дверь заперта."},
                                                       {"ßa…", "ßa…"},
                                                       {"閉まっている。", "閉まっている。"},
                                                       {"\xC3", "\xC3."}};
  for (const auto& [phrase, sentence] : cases) EXPECT_EQ(kit::Sentence(phrase), sentence);
}

}  // namespace
}  // namespace realmkeep::command
