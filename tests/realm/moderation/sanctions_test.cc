#include <chrono>
#include <string>

#include "realm/players/moderation/moderator.h"
#include "tests/realm/players/lobby_test.h"

namespace realmkeep::players {
namespace {

using std::chrono::hours;
using std::chrono::minutes;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class SanctionsTest : public LobbyTest {
 protected:
  Moderator& moderator() { return lobby_->moderator(); }

  // Why it is refused; empty if it is not.
  std::string LogIn(const std::string& name, const std::string& host) {
    return std::string(MessageOf(Admit({name, "secret", false, host})));
  }

  void BanAddress(const std::string& range, const Terms& terms) {
    ASSERT_THAT(moderator().Ban(moderator().RangeOf(range).value(), terms), IsOk());
  }
};

TEST_F(SanctionsTest, AMuteOutlastsARestartAndEndsByItself) {
  moderator().Mute(*Join("ann")->account, minutes(10), "");
  Restart();
  const Player ann = Join("ann");
  EXPECT_THAT(Type(ann, {"say hi"}), ElementsAre("You are muted for another 10 minutes."));
  RunFor(minutes(9));
  EXPECT_THAT(Type(ann, {"say hi"}), ElementsAre(HasSubstr("seconds")));
  RunFor(minutes(1));
  EXPECT_THAT(Type(ann, {"say hi"}), ElementsAre("You say: hi"));
  EXPECT_THAT(moderator().Sanctions(), IsEmpty());
}

TEST_F(SanctionsTest, ATimedBanOutlastsARestartAndEndsByItself) {
  const Player ann = Join("ann");
  moderator().Ban(*ann->account, {hours(3), "cheating"});
  EXPECT_EQ(ann->dismissal, "This account is banned for another 3 hours. The reason: cheating.");
  Restart();
  RunFor(minutes(179));
  EXPECT_THAT(LogIn("ann", "192.0.2.1"), HasSubstr("banned for another"));
  RunFor(minutes(1));
  EXPECT_EQ(LogIn("ann", "192.0.2.1"), "");
  EXPECT_THAT(moderator().Sanctions(), IsEmpty());
}

TEST_F(SanctionsTest, TheLongestBanOfAnAddressCounts) {
  Join("ann");
  BanAddress("192.0.2.0/24", {hours(3), "the range"});
  BanAddress("192.0.2.7", {hours(5), "the one"});
  Restart();
  EXPECT_THAT(LogIn("ann", "192.0.2.7"), HasSubstr("5 hours. The reason: the one"));
  EXPECT_THAT(LogIn("ann", "192.0.2.8"), HasSubstr("3 hours. The reason: the range"));
  EXPECT_EQ(LogIn("ann", "192.0.3.7"), "");
  RunFor(hours(3));
  EXPECT_EQ(LogIn("ann", "192.0.2.8"), "");
  EXPECT_THAT(LogIn("ann", "192.0.2.7"), HasSubstr("banned"));
  RunFor(hours(2));
  EXPECT_EQ(LogIn("ann", "192.0.2.7"), "");
}

TEST_F(SanctionsTest, AMuteIsNotShedByDeletingTheAccount) {
  const Player ann = Join("ann");
  moderator().Mute(*ann->account, minutes(10), "");
  EXPECT_THAT(Type(ann, {"account delete secret"}), ElementsAre(HasSubstr("while you are muted")));
  EXPECT_NE(lobby_->accounts().Find("ann"), nullptr);
}

TEST_F(SanctionsTest, ATicketIsNoWayInFromABannedAddress) {
  const std::string ticket = lobby_->authenticator().IssueTicket(*Join("ann")->account);
  BanAddress("192.0.2.7", {});
  EXPECT_THAT(MessageOf(lobby_->authenticator().Redeem(ticket, "192.0.2.7").status()),
              HasSubstr("banned"));
}

TEST_F(SanctionsTest, AnIpv6BanCoversTheMachinesRangeAndNoIpv4) {
  Join("ann");
  BanAddress("2001:db8:0:1::7", {});
  BanAddress("::1", {});
  EXPECT_EQ(LogIn("ann", "2001:db8:0:1::/64"), "your address is banned");
  EXPECT_EQ(LogIn("ann", "2001:db8:0:2::/64"), "");
  EXPECT_EQ(LogIn("ann", "192.0.2.7"), "");
}

TEST_F(SanctionsTest, APlayersReportsAreRationedByTheHourAndByTheOpenOnes) {
  const Player ann = Join("ann");
  Join("bob");
  const auto is_filed = [&] { return Type(ann, {"report bob rude"}).at(0).starts_with("Your"); };
  for (int count = 0; count < limits::kMaxReportsPerPlayer; ++count) EXPECT_TRUE(is_filed());
  ASSERT_THAT(moderator().CloseReport(1, "eve").status(), IsOk());
  EXPECT_FALSE(is_filed());
  RunFor(hours(1));
  EXPECT_TRUE(is_filed());
  EXPECT_FALSE(is_filed());
}

TEST_F(SanctionsTest, AReportQuotesOnlyTheLastHour) {
  const Player ann = Join("ann"), bob = Join("bob");
  Type(bob, {"say long ago"});
  RunFor(hours(1));
  Type(bob, {"say lately"});
  Type(ann, {"report bob rude"});
  const auto& context = moderator().reports().open().at(1).context();
  ASSERT_EQ(context.size(), 1);
  EXPECT_EQ(context[0].text(), "lately");
}

TEST(Terms, ReadSpansAndRefuseSlips) {
  const auto read = [](const char* span) { return Terms::Read(span, "", Phrasebook::BuiltIn()); };
  EXPECT_EQ(read("1h30m").value().span, minutes(90));
  EXPECT_EQ(read("2w").value().span, hours(14 * 24));
  EXPECT_FALSE(read("").value().span);
  for (const char* slip : {"10", "m", "0s", "-1m", "1.5h", "10M", "1y", "3661d", "4294967295w"})
    EXPECT_THAT(std::string(MessageOf(read(slip).status())), HasSubstr("no length of time"));
}

}  // namespace
}  // namespace realmkeep::players
