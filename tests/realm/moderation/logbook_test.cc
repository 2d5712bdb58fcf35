#include "realm/players/moderation/logbook.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "realm/players/moderation/logbook_file.h"
#include "realm/trial/rig.h"

namespace realmkeep::players {
namespace {

using std::chrono::days;
using testing::ElementsAre;
using testing::IsEmpty;

// Unlike VirtualClock, the logbook's thread may read it.
struct DayClock final : Clock {
  Time Now() const override { return Time() + days(day); }
  Time UnixEpoch() const override { return {}; }
  int64_t now_ms() const { return Milliseconds(days(day)).count(); }

  std::atomic<int> day = 100;
};

class LogbookTest : public testing::Test {
 protected:
  void Start(days retention) {
    book_ = nullptr;
    book_ = Logbook::Start(std::make_shared<LogbookFile>(LogbookFile::Open(path_).value()), clock_,
                           retention)
                .value();
  }

  void Say(const std::string& text) {
    ChatLine line;
    line.set_time_ms(clock_->now_ms());
    line.set_speaker("Ann");
    line.set_text(text);
    book_->Add(line);
  }

  void File(uint64_t number, const std::string& closed_by) {
    Report report;
    report.set_number(number);
    report.set_time_ms(clock_->now_ms());
    report.set_closed_by(closed_by);
    book_->Add(report);
  }

  LogbookFile Written() {
    EXPECT_EQ(book_->Flush(), absl::OkStatus());
    return LogbookFile::OpenToRead(path_).value();
  }

  std::vector<std::string> Chat() {
    const std::vector<ChatLine> lines = Written().Chat("ann", 100).value();
    std::vector<std::string> texts(lines.size());
    std::ranges::transform(lines, texts.begin(), [](const ChatLine& line) { return line.text(); });
    return texts;
  }

  const trial::ScratchFolder folder_;
  const std::filesystem::path path_ = folder_.path() / "moderation.db";
  const std::shared_ptr<DayClock> clock_ = std::make_shared<DayClock>();
  std::shared_ptr<Logbook> book_;
};

TEST_F(LogbookTest, SpeechIsKeptForItsDaysAndNoLonger) {
  Start(days(3));
  Say("old");
  clock_->day += 3;
  Say("new");
  EXPECT_THAT(Chat(), ElementsAre("old", "new"));
  clock_->day += 1;
  EXPECT_THAT(Chat(), ElementsAre("new"));
}

TEST_F(LogbookTest, NoRetentionErasesWhatWasKeptAndKeepsNoMore) {
  Start(days(3));
  Say("before");
  clock_->day += 1;
  Start(days(0));
  Say("after");
  EXPECT_THAT(Chat(), IsEmpty());
}

TEST_F(LogbookTest, DeedsAndOpenReportsOutlastTheRetention) {
  Start(days(3));
  Deed deed;
  book_->Add(deed);
  File(1, "");
  File(2, "ann");
  clock_->day += 1000;
  LogbookFile file = Written();
  EXPECT_EQ(file.Deeds("", 100).value().size(), 1U);
  EXPECT_THAT(file.Reports(/*closed_too=*/true).value(),
              ElementsAre(testing::Property(&Report::number, 1U)));
  // So the erased report's number is not given again.
  EXPECT_EQ(file.LastReport().value(), 2U);
}

}  // namespace
}  // namespace realmkeep::players
