#include <gmock/gmock.h>

#include <atomic>
#include <latch>
#include <limits>
#include <thread>

#include "base/ids.h"
#include "base/json.h"
#include "base/position.h"
#include "base/status.h"
#include "base/subnet.h"
#include "base/text.h"
#include "base/throttled_log.h"
#include "tests/base/captured_log.h"

namespace realmkeep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(ObjectId, ReadsEitherCaseAndPrintsLowerCase) {
  const ObjectId id = ObjectId::Parse("8F1C0A52-7d3e-4b8a-9c11-2A6F0E5D7B90").value();
  EXPECT_EQ(id.ToString(), "8f1c0a52-7d3e-4b8a-9c11-2a6f0e5d7b90");
  EXPECT_EQ(id.birthplace(), DungeonId::kNone);
}

TEST(ObjectId, RefusesAnyOtherShape) {
  for (const char* text :
       {"", "8f1c0a52-7d3e-4b8a-9c11-2a6f0e5d7b9", "8f1c0a52-7d3e-4b8a-9c11-2a6f0e5d7b9g",
        "8f1c0a5207d3e-4b8a-9c11-2a6f0e5d7b90", "-f1c0a52-7d3e-4b8a-9c11-2a6f0e5d7b90"}) {
    EXPECT_FALSE(ObjectId::Parse(text)) << text;
  }
}

TEST(ObjectId, HoldsBirthplaceBootAndSerial) {
  const ObjectId id = ObjectId::Mint(DungeonId{0xFFFF'FFFE}, 0x1234567, 0xABC);
  EXPECT_EQ(id.ToString(), "fffffffe-1234-8567-a11d-000000000abc");
  EXPECT_EQ(id.birthplace(), DungeonId{0xFFFF'FFFE});
}

TEST(Position, IsCheckedAgainstTheLimitsBeforeItIsNarrowed) {
  constexpr int32_t kMax = limits::kMaxCoordinate;
  EXPECT_EQ(Position::Checked(-kMax, kMax, -1).value(), (Position{-kMax, kMax, -1}));
  EXPECT_THAT(Position::Checked(0, kMax + 1, 0).status().ToString(),
              HasSubstr(std::to_string(kMax)));
  EXPECT_FALSE(Position::Checked(int64_t{1} << 32, 0, 0).ok());
  EXPECT_FALSE(Position::Checked(0, 0, -limits::kMaxLevel - 1).ok());
}

TEST(Bounds, IncludeTheirEdgesAndClampOnTheSameLevel) {
  constexpr Bounds kBounds{-2, -1, 3, 4};
  EXPECT_TRUE(kBounds.Contains({-2, 4, 9}));
  EXPECT_FALSE(kBounds.Contains({4, 4}));
  EXPECT_EQ(kBounds.Clamp({-9, 9, 7}), (Position{-2, 4, 7}));
}

TEST(Utf8, AcceptsOnlyWellFormedCharacters) {
  EXPECT_TRUE(IsUtf8("aé€😀\xF4\x8F\xBF\xBF"));
  for (const char* text : {"\x80", "\xC0\xAF", "\xE0\x80\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80",
                           "\xE2\x82", "\xC3(", "\xFF"}) {
    EXPECT_FALSE(IsUtf8(text)) << Printable(text);
  }
}

TEST(Utf8, MendingKeepsWhatIsSound) {
  EXPECT_EQ(MendUtf8("é\xFF€\xE2\x82"), "é\uFFFD€\uFFFD\uFFFD");
}

TEST(Printable, SpellsOutControlsAndBadBytes) {
  EXPECT_EQ(Printable("é\n\x1B\xC2\x9B\xFF"), R"(é\x0a\x1b\xc2\x9b\xff)");
  EXPECT_EQ(Printable("…\xE2\x80\xAE\xE2\x80\xAC"), R"(…\xe2\x80\xae\xe2\x80\xac)");
}

TEST(DidYouMean, OffersTheNearestWordIfAnyIsNear) {
  constexpr std::string_view kWords[] = {"wall", "goblin", "ball"};
  EXPECT_EQ(DidYouMean("Gobiln", kWords), R"(; did you mean "goblin"?)");
  EXPECT_EQ(DidYouMean("tall", kWords), R"(; did you mean "ball"?)");
  EXPECT_EQ(DidYouMean("dragon", kWords), "");
}

TEST(DungeonName, StaysInsideTheWorld) {
  for (const char* name : {"town", "caves/Level 2.b", "..a", "höhle"}) {
    EXPECT_TRUE(CheckDungeonName(name).ok()) << name;
  }
  for (const char* name : {"", "/a", "a/", "a//b", ".", "..", "a/../b", "a\nb", "\xFF"}) {
    EXPECT_FALSE(CheckDungeonName(name).ok()) << Printable(name);
  }
  EXPECT_FALSE(CheckDungeonName(std::string(limits::kMaxDungeonNameBytes + 1, 'a')).ok());
}

TEST(Log, WritesPrintableLinesInOrder) {
  const CapturedLog log;
  Log(Severity::kInfo, "{}", 1);
  Log(Severity::kError, "two\nlines");
  EXPECT_THAT(log.lines(), ElementsAre("info: 1", R"(error: two\x0alines)"));
}

TEST(Log, FlushWaitsForTheCallersOwnLine) {
  std::atomic<int> written[4] = {};
  RedirectLog([&](Severity, std::string_view line) { ++written[line[0] - '0']; });
  std::vector<std::jthread> threads;
  for (int id = 0; id < 4; ++id) {
    threads.emplace_back([&, id] {
      for (int count = 1; count <= 300; ++count) {
        Log(Severity::kInfo, "{}", id);
        FlushLog();
        ASSERT_EQ(written[id], count);
      }
    });
  }
  threads.clear();
  RedirectLog(nullptr);
}

TEST(Log, DropsAndCountsLinesInsteadOfWaiting) {
  std::latch unblocked(1);
  std::vector<std::string> lines;
  RedirectLog([&](Severity, std::string_view line) {
    unblocked.wait();
    lines.emplace_back(line);
  });
  for (size_t i = 0; i < limits::kMaxQueuedLogLines + 7; ++i) Log(Severity::kInfo, "line");
  unblocked.count_down();
  RedirectLog(nullptr);
  EXPECT_EQ(lines.size(), limits::kMaxQueuedLogLines + 1);
  EXPECT_THAT(lines, testing::Contains(HasSubstr("dropped 7 lines")));
}

// Lines have limits, so text should not grow as it is passed on.
TEST(Json, TakesTheShortestEscape) {
  EXPECT_EQ(Json("\b\f\n\r\t\\\x01").text(), R"("\b\f\n\r\t\\\u0001")");
}

TEST(Json, IsWrittenOnOneLineWhateverItHolds) {
  Json object = Json::Object({{"list", Json::Array({{1, nullptr, Json::Object()}})}});
  object.Add(5, "a\n\"b\"\xff");
  object.Add("far", Json::Exact(std::numeric_limits<double>::infinity()));
  object.Add("tenth", Json::Exact(0.1F));
  EXPECT_EQ(object.text(), R"({"list":[1,null,{}],"5":"a\n\"b\"\ufffd","far":"inf","tenth":0.1})");
}

TEST(Subnet, HoldsTheAddressesThatShareItsPrefix) {
  const auto contains = [](const char* outer, const char* inner) {
    return Subnet::Parse(outer)->Contains(*Subnet::Parse(inner));
  };
  EXPECT_TRUE(contains("192.0.2.0/25", "192.0.2.127"));
  EXPECT_FALSE(contains("192.0.2.0/25", "192.0.2.128"));
  EXPECT_FALSE(contains("192.0.2.0", "192.0.2.0/24"));
  EXPECT_TRUE(contains("192.0.2.7", "::ffff:192.0.2.7"));
  EXPECT_TRUE(contains("2001:db8::/32", "2001:db8:1::/64"));
  EXPECT_FALSE(contains("0.0.0.0/0", "::1"));
}

TEST(Subnet, HasOneSpellingAndRefusesWhatIsNoAddress) {
  EXPECT_EQ(Subnet::Parse("192.0.2.77/24")->ToString(), "192.0.2.0/24");
  EXPECT_EQ(Subnet::Parse("2001:DB8:0::1/128")->ToString(), "2001:db8::1");
  for (const char* text : {"", "localhost", "192.0.2", "192.0.2.1/33", "192.0.2.1/", "::1/-1"}) {
    EXPECT_FALSE(Subnet::Parse(text).ok()) << text;
  }
}

TEST(ThrottledLog, CountsWhatItLeavesOut) {
  const CapturedLog log;
  ThrottledLog throttled(Severity::kWarning);
  for (int i = 0; i < 8; ++i) throttled.Report("town", "early", Time());
  throttled.Report("town", "late", Time() + ThrottledLog::kWindow);
  ASSERT_EQ(log.lines().size(), 7);
  EXPECT_EQ(log.lines()[5], "warning: town: 3 more lines were not logged");
  EXPECT_EQ(log.lines()[6], "warning: town: late");
}

}  // namespace
}  // namespace realmkeep
