#include "realm/history/history.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "tests/realm/postgres/test_server.h"

namespace realmkeep::history {
namespace {

using cluster::Must;
using cluster::TestServer;
using players::ChatLine;
using players::Deed;
using players::Report;
using std::chrono::days;
using std::chrono::hours;
using std::chrono::minutes;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Property;

// A machine's clock, which is wrong by so much.
class WrongClock final : public Clock {
 public:
  explicit WrongClock(Duration error) : epoch_(right_->UnixEpoch() - error) {}

  Time Now() const override { return right_->Now(); }
  Time UnixEpoch() const override { return epoch_; }
  int64_t Ms(Duration from_now) const {
    return std::chrono::floor<Milliseconds>(Now() + from_now - epoch_).count();
  }

 private:
  const std::shared_ptr<Clock> right_ = MakeSystemClock();
  const Time epoch_;
};

// What one node has.
struct Scribe {
  explicit Scribe(Duration error = {}) : clock(std::make_shared<WrongClock>(error)) {}

  ChatLine Line(const std::string& text, Duration when = {}) const {
    ChatLine line;
    line.set_time_ms(clock->Ms(when));
    line.set_speaker("Ann");
    line.set_text(text);
    return line;
  }

  Report NewReport(Duration when = {}) const {
    Report report;
    report.set_number(Must(logbook->NextReport()));
    report.set_time_ms(clock->Ms(when));
    return report;
  }

  Feed::Item Event(ObjectId object, const std::string& dungeon, Duration when = {}) const {
    return {clock->Ms(when), dungeon, TraceEvent{.traced = {object}}};
  }

  std::vector<std::string> Chat() const {
    std::vector<std::string> texts;
    for (const ChatLine& line : Must(logbook->Chat("ann", 100))) texts.push_back(line.text());
    return texts;
  }

  std::vector<std::string> Trace(ObjectId object) const {
    std::vector<std::string> places;
    for (const trace::Entry& entry : Must(traces->Read(object)))
      places.push_back(entry.kind == "gap" ? entry.kind : entry.dungeon);
    return places;
  }

  const std::shared_ptr<WrongClock> clock;
  const std::unique_ptr<players::SharedLogbookStore> logbook =
      Must(OpenLogbook(TestServer::Get().Address(), clock));
  const std::unique_ptr<trace::Archive> traces =
      Must(OpenTraces(TestServer::Get().Address(), clock));
};

class HistoryTest : public testing::Test {
 protected:
  HistoryTest() { TestServer::Get().Clear(); }

  const ObjectId sword_ = ObjectId::Mint(DungeonId{1}, 1, 1);
  const ObjectId shield_ = ObjectId::Mint(DungeonId{1}, 1, 2);
  const Scribe a_;
  const Scribe fast_{hours(3)};
};

TEST_F(HistoryTest, EntriesAreInOrderAlthoughClocksDiffer) {
  ASSERT_TRUE(a_.logbook->Add({.chat = {a_.Line("1", minutes(-9)), a_.Line("3")}}).ok());
  ASSERT_TRUE(fast_.logbook->Add({.chat = {fast_.Line("2", minutes(-5))}}).ok());
  EXPECT_THAT(a_.Chat(), ElementsAre("1", "2", "3"));

  ASSERT_TRUE(a_.traces->Add({a_.Event(sword_, "1", minutes(-9)), a_.Event(sword_, "3")}, 0).ok());
  ASSERT_TRUE(fast_.traces->Add({fast_.Event(sword_, "2", minutes(-5))}, 0).ok());
  // The order in which one node has added them counts for more than their times.
  ASSERT_TRUE(a_.traces->Add({a_.Event(sword_, "4", minutes(-1))}, 0).ok());
  EXPECT_THAT(fast_.Trace(sword_), ElementsAre("1", "2", "3", "4"));
}

TEST_F(HistoryTest, ALineIsKeptOnceIfAWriteThatFailedHadTakenEffect) {
  ASSERT_THAT(a_.Chat(), IsEmpty());
  const auto alter = [](const char* change) {
    TestServer::Get().Sql(std::string("ALTER TABLE realmkeep.chat ") + change);
  };
  alter("ADD CONSTRAINT shut CHECK (time_ms < 0)");
  const ChatLine first = a_.Line("first");
  ASSERT_FALSE(a_.logbook->Add({.chat = {first}}).ok());
  alter("DROP CONSTRAINT shut");
  ASSERT_TRUE(a_.logbook->Add({.chat = {first}}).ok());
  // As if the next write had been committed, and only its answer lost.
  TestServer::Get().Sql(
      "INSERT INTO realmkeep.chat (writer, serial, time_ms, name, entry) "
      "SELECT writer, 2, time_ms, name, entry FROM realmkeep.chat");
  ASSERT_TRUE(a_.logbook->Add({.chat = {first, a_.Line("last")}}).ok());
  EXPECT_THAT(a_.Chat(), ElementsAre("first", "first", "last"));
}

TEST_F(HistoryTest, DeedsOfTwoNodesNeverClashAndEachAmendsItsOwn) {
  Deed deed;
  deed.set_number(1);
  deed.set_time_ms(a_.clock->Ms(minutes(-1)));
  Deed refused = deed;
  refused.set_refusal("no");
  ASSERT_TRUE(a_.logbook->Add({.deeds = {deed}}).ok());
  ASSERT_TRUE(Scribe().logbook->Add({.deeds = {deed, deed}}).ok());
  ASSERT_TRUE(a_.logbook->Add({.deeds = {refused}}).ok());
  const std::vector<Deed> deeds = Must(a_.logbook->Deeds("", 100));
  ASSERT_EQ(deeds.size(), 2U);
  EXPECT_NE(deeds[0].number(), deeds[1].number());
  EXPECT_NE(deeds[0].has_refusal(), deeds[1].has_refusal());
}

TEST_F(HistoryTest, AReportStaysClosedByWhoeverWasFirst) {
  const Report first = a_.NewReport(), second = fast_.NewReport();
  ASSERT_TRUE(a_.logbook->Add({.reports = {first, second}}).ok());
  for (const char* const closer : {"eve", "bob", ""}) {
    Report closed = first;
    closed.set_closed_by(closer);
    ASSERT_TRUE(fast_.logbook->Add({.reports = {closed}}).ok());
  }
  EXPECT_THAT(Must(a_.logbook->OpenReports()), ElementsAre(2U));
  EXPECT_THAT(Must(a_.logbook->Reports(/*closed_too=*/true)),
              ElementsAre(Property(&Report::closed_by, "eve"), Property(&Report::closed_by, "")));
}

TEST_F(HistoryTest, OldSpeechAndClosedReportsAreErasedHoweverMany) {
  Report closed = a_.NewReport(days(-9));
  closed.set_closed_by("eve");
  players::LogbookStore::Entries entries{.chat = std::vector(12'000, a_.Line("old", days(-9))),
                                         .reports = {closed, a_.NewReport(days(-9))}};
  entries.chat.push_back(a_.Line("new"));
  ASSERT_TRUE(a_.logbook->Add(entries).ok());
  ASSERT_TRUE(a_.logbook->Prune(a_.clock->Ms(days(-3))).ok());
  EXPECT_THAT(a_.Chat(), ElementsAre("new"));
  EXPECT_THAT(Must(a_.logbook->Reports(/*closed_too=*/true)),
              ElementsAre(Property(&Report::number, 2U)));
}

TEST_F(HistoryTest, TracesKeepTheirGapsAndTheirLimits) {
  ASSERT_TRUE(a_.traces->Add({a_.Event(sword_, "old", days(-9))}, /*dropped=*/1).ok());
  ASSERT_TRUE(a_.traces->Add({a_.Event(shield_, "other")}, /*dropped=*/1).ok());
  ASSERT_TRUE(a_.traces->Add({a_.Event(sword_, "1"), a_.Event(sword_, "2")}, /*dropped=*/1).ok());
  EXPECT_THAT(a_.Trace(sword_), ElementsAre("old", "gap", "1", "2"));
  ASSERT_TRUE(a_.traces->Prune({.days = 3, .entries = 100}, a_.clock->Ms({})).ok());
  EXPECT_THAT(a_.Trace(sword_), ElementsAre("1", "2"));
  ASSERT_TRUE(a_.traces->Prune({.days = 3, .entries = 1}, a_.clock->Ms({})).ok());
  EXPECT_THAT(a_.Trace(sword_), ElementsAre("2"));
}

}  // namespace
}  // namespace realmkeep::history
