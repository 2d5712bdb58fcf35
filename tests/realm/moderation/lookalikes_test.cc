#include "dungeon/kit/lookalikes.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>
#include <string>
#include <utility>

#include "dungeon/kit/utterance.h"

namespace realmkeep::kit {
namespace {

TEST(Lookalikes, DifferOnlyInWhatAGlanceMisses) {
  for (const auto& [one, other] : {std::pair("Bob", "B0B"),
                                   {"alice", "aIice"},
                                   {"alice", "a1ice"},
                                   {"Ian", "lan"},
                                   {"mia", "rnia"},
                                   {"walt", "vvalt"},
                                   {"ann", "ann_"},
                                   {"bank teller", "Bank-Teller"}}) {
    EXPECT_TRUE(LookAlike(one, other)) << one << ' ' << other;
    EXPECT_TRUE(LookAlike(other, one)) << one << ' ' << other;
  }
  for (const auto& [one, other] :
       {std::pair("ann", "anna"), {"ALI", "all"}, {"bot1_11", "bot11_1"}, {"", "bob"}}) {
    EXPECT_FALSE(LookAlike(one, other)) << one << ' ' << other;
  }
}

TEST(Lookalikes, NumberedNamesStayApart) {
  std::map<std::string, std::string> owners;
  for (int number = 0; number < 1200; ++number) {
    for (const std::string& name : {fmt::format("u{:03}", number), fmt::format("bot{}", number),
                                    fmt::format("p{}_{}", number / 30, number % 30)}) {
      for (const std::string& skeleton : SkeletonsOf(name))
        EXPECT_EQ(owners.try_emplace(skeleton, name).first->second, name);
    }
  }
}

TEST(PlainWords, HaveNothingThatCouldStartALineOrHide) {
  EXPECT_EQ(PlainWords("  a   b\u00A0\u3000\u2800c "), "a b c");
  EXPECT_EQ(PlainWords("b\u200Ba\u200Dd\u3164"), "bad");
  EXPECT_EQ(PlainWords("a\nb\x1b[2K").find_first_of("\n\x1b"), std::string::npos);
  for (const std::string mark : {"\u0085", "\u2028", "\u2029", "\u202E", "\u2067"})
    EXPECT_EQ(PlainWords("a" + mark + "b").find(mark), std::string::npos);
}

TEST(PlainWords, KeepOtherScriptsAndEmoji) {
  for (const std::string text : {"Grüße, ΣΟΦΊΑ", "می\u200Cروم", "👩\u200D🚀 ❤\uFE0F", "e\u0301"})
    EXPECT_EQ(PlainWords(text), text);
}

}  // namespace
}  // namespace realmkeep::kit
