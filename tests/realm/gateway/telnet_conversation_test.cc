// A telnet client's conversation with a simulated realm.

#include <gmock/gmock.h>

#include <memory>
#include <string>

#include "base/limits.h"
#include "dungeon/kit/health.h"
#include "realm/gateway/conversations.h"
#include "tests/realm/gateway/transcript.h"
#include "tests/realm/players/lobby_test.h"

namespace realmkeep::gateway {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

constexpr const char* kDoGmcp = "\xff\xfd\xc9";
constexpr const char* kDoEor = "\xff\xfd\x19";

std::string Gmcp(const std::string& message) { return "\xff\xfa\xc9" + message + "\xff\xf0"; }

struct Recorder final : net::Wire {
  void Write(std::string bytes, Delivery /*delivery*/) override { written += bytes; }
  void SetPaused(bool pause) override { paused = pause; }
  void Close() override { closed = true; }

  std::string written;
  bool paused = false;
  bool closed = false;
};

class TelnetConversationTest : public players::LobbyTest {
 protected:
  void SetUp() override {
    LobbyTest::SetUp();
    talk_ = TalkTelnet({loop_, *lobby_, {"host", wire_}}, *realm_->state.directory,
                       [] { return Listing{{"NAME", "Small"}}; });
    wire_->written.clear();
  }

  // The lobby's share in the conversation must not outlast the loop.
  void TearDown() override { talk_->OnClosed("the test is over"); }

  // All that has come since the last call.
  Transcript Wait() {
    RunFor();
    net::Timer end(loop_);
    end.After({}, [this] { loop_.Stop(); });
    loop_.Run();
    return Transcript::Of(std::exchange(wire_->written, {}));
  }

  Transcript Say(const std::string& bytes) {
    talk_->OnMessage(bytes);
    return Wait();
  }

  void WithAnn(const std::function<void(GameObject)>& work) {
    const ObjectId id = players::CharacterOf(*lobby_->accounts().Find("ann"));
    ASSERT_THAT(realm_.In("a", [&](Dungeon& dungeon) { work(dungeon.Find(id)); }), IsOk());
  }

  net::Loop loop_;
  const std::shared_ptr<Recorder> wire_ = std::make_shared<Recorder>();
  std::shared_ptr<Conversation> talk_;
};

TEST_F(TelnetConversationTest, AClientThatNegotiatesNothingGetsWholeLinesAndNoData) {
  Transcript got = Say("create ann\nsecret\nsecret\n");
  EXPECT_THAT(got.text, StartsWith("Password: <GA>\nAgain: <GA>\nWelcome, ann."));
  EXPECT_THAT(got.commands, ElementsAre("\xfb\x01", "\xfc\x01"));
  got = Say("say hi\n");
  EXPECT_EQ(got.text, "You say: hi\n");
  EXPECT_THAT(got.gmcp, IsEmpty());
}

TEST_F(TelnetConversationTest, OnePromptFollowsAllAnswersAndNewsBeginsANewLine) {
  EXPECT_EQ(Say(kDoEor).text, "> <EOR>");
  EXPECT_THAT(Say("create ann secret\n").text, AllOf(StartsWith("Welcome"), EndsWith("> <EOR>")));
  EXPECT_EQ(Say("say a\nsay b\n").text, "You say: a\nYou say: b\n> <EOR>");
  EXPECT_EQ(Say("\n").text, "> <EOR>");
  Type(Join("Bob"), {"say hi"});
  EXPECT_EQ(Wait().text, "\nBob says: hi\n> <EOR>");
}

TEST_F(TelnetConversationTest, APasswordKeepsItsSpaces) {
  Say("create ann  two words \n");
  EXPECT_THAT(Admit({"ann", "two words"}), Says("wrong"));
  EXPECT_THAT(Admit({"ann", " two words "}), IsOk());
}

TEST_F(TelnetConversationTest, APasswordIsChangedUnseenEvenWhenTypedAhead) {
  Say("create ann secret\n");
  talk_->OnMessage("password\nsecret\n new one \n new one \nsay done\n");
  EXPECT_TRUE(wire_->paused);
  const Transcript got = Wait();
  EXPECT_FALSE(wire_->paused);
  EXPECT_EQ(got.text,
            "Present password: <GA>\nNew password: <GA>\nAgain: <GA>\n"
            "Your password has been changed.\nYou say: done\n");
  EXPECT_THAT(got.commands, ElementsAre("\xfb\x01", "\xfc\x01"));
  EXPECT_THAT(Admit({"ann", " new one "}), IsOk());
  EXPECT_THAT(Say("password\n new one \nthis one\nthat one\n").text, HasSubstr("The two differ"));
}

TEST_F(TelnetConversationTest, DeletingAnAccountWarnsAsksAgainAfterNewsAndCanBeCancelled) {
  Say("create ann secret\n");
  EXPECT_THAT(Say("account delete\n").text, AllOf(HasSubstr("for good"), EndsWith(": <GA>")));
  lobby_->Announce("soon");
  EXPECT_EQ(Wait().text, "\nAnnouncement: soon\nPassword: <GA>");
  EXPECT_EQ(Say("\n").text, "\nNothing has been changed.\n");
  EXPECT_THAT(Say("account delete\nguess\n").text, HasSubstr("not your password"));
  EXPECT_THAT(Say("account delete\nsecret\n").text, HasSubstr("has been deleted"));
  EXPECT_EQ(lobby_->accounts().Find("ann"), nullptr);
}

TEST_F(TelnetConversationTest, ABusyRealmCostsNoTry) {
  Join("Bob");
  stalls_.Stall("passwords", kNever);
  for (size_t i = 0; i < limits::kMaxWaitingLogins; ++i)
    lobby_->authenticator().Admit({"Bob", "secret"}, [](const auto&) {});
  for (int i = 0; i < 8; ++i) EXPECT_THAT(Say("login bob secret\n").text, HasSubstr("come back"));
  EXPECT_FALSE(wire_->closed);
}

TEST_F(TelnetConversationTest, GmcpFollowsTheCharacter) {
  EXPECT_THAT(
      Say(kDoGmcp + "create ann secret\n"s).gmcp,
      ElementsAre(R"(Char.Name {"name":"ann","fullname":"ann"})",
                  testing::MatchesRegex(R"(Room.Info .*"area":"a",.*"exits":."e":[0-9]+..)")));
  EXPECT_THAT(Say("i\n").gmcp, IsEmpty());
  const std::vector<std::string> there = Say("e\n").gmcp;
  EXPECT_THAT(there, ElementsAre(HasSubstr(R"("coord":{"x":1,"y":0,"z":0})")));
  Say("w\n");

  WithAnn([](GameObject ann) { ann.Move(Position{1, 0}); });
  EXPECT_EQ(Wait().gmcp, there);
  WithAnn([](GameObject ann) { EXPECT_THAT(ann.Add<kit::Health>(), IsOk()); });
  EXPECT_THAT(Wait().gmcp, ElementsAre(StartsWith("Char.Vitals")));
  for (int blow = 0; blow < 2; ++blow)
    WithAnn([](GameObject ann) { ann.Get<kit::Health>().Edit().set_points(3); });
  EXPECT_THAT(Wait().gmcp, ElementsAre(StartsWith(R"(Char.Vitals {"hp":3,)")));
  EXPECT_THAT(Say("e\n").gmcp, Contains(HasSubstr(R"("area":"b")")));
  EXPECT_THAT(Say("quit\n").gmcp, ElementsAre(R"(Core.Goodbye "Goodbye.")"));
}

TEST_F(TelnetConversationTest, GmcpNamesTheTalkerAndTheChannel) {
  Say(kDoGmcp + "create ann secret\n"s);
  Type(Join("Bob"), {"say \"hi\"", "whisper ann psst"});
  EXPECT_THAT(
      Wait().gmcp,
      ElementsAre(
          R"(Comm.Channel.Text {"channel":"say","talker":"Bob","text":"Bob says: \"hi\""})",
          R"(Comm.Channel.Text {"channel":"whisper","talker":"Bob","text":"Bob whispers: psst"})"));
}

TEST_F(TelnetConversationTest, AClientChoosesItsModules) {
  Say(kDoGmcp + Gmcp(R"(Core.Supports.Set ["Char 1"])"));
  EXPECT_THAT(Say("create ann secret\nsay hi\n").gmcp, ElementsAre(StartsWith("Char.Name")));
  EXPECT_THAT(Say(Gmcp(R"(core.supports.add ["room 1", 7, "Nothing 2"])")).gmcp,
              ElementsAre(StartsWith("Room.Info")));
  EXPECT_THAT(Say(Gmcp(R"(Core.Supports.Remove ["Room"])") + Gmcp("Core.Supports.Set [[") +
                  Gmcp("Core.Ping") + "e\n")
                  .gmcp,
              ElementsAre("Core.Ping"));
}

TEST_F(TelnetConversationTest, AScreenReaderGetsExitsInPlaceOfTheMap) {
  Say("\xff\xfb\x18\xff\xfa\x18\0MTTS 68\xff\xf0"s + "create ann secret\n");
  EXPECT_EQ(Say("e\n").text, "[a 1,0]\nExits: east, west.\n> <GA>");
}

TEST_F(TelnetConversationTest, SpeechIsWrappedToTheWindow) {
  Say("\xff\xfb\x1f\xff\xfa\x1f\0\x14\0\x18\xff\xf0"s + "create ann secret\n");
  Type(Join("Bob"), {"say aaaaaaaaaaCy says: no"});
  EXPECT_THAT(Wait().text, AllOf(StartsWith("Bob says:\n    "), Not(HasSubstr("\nCy"))));
}

TEST_F(TelnetConversationTest, AListingIsSentAndAGarbledStreamEndsTheCall) {
  EXPECT_THAT(Say("\xff\xfd\x46").commands, ElementsAre("\xfa\x46\x01NAME\x02Small"));
  EXPECT_THAT(Say("\xff\xfa\x56\xff\xf0").text, HasSubstr("cannot follow"));
  EXPECT_TRUE(wire_->closed);
}

}  // namespace
}  // namespace realmkeep::gateway
