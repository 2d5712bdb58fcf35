// Tokens, pings and returns, through a real gateway on loopback.

#include "base/net/wire.h"
#include "proto/id_bytes.h"
#include "proto/protocol.pb.h"
#include "realm/gateway/gateway.h"
#include "realm/store/memory_store.h"
#include "tests/base/captured_log.h"
#include "tests/realm/players/small_game.h"
#include "tests/realm/small_realm.h"

namespace realmkeep::players {
namespace {

using testing::Contains;
using testing::HasSubstr;

struct Page final : net::Party {
  void OnMessage(std::string_view bytes) override {
    protocol::ServerMessage message;
    EXPECT_TRUE(message.ParseFromString(std::string(bytes)));
    if (message.has_welcome()) welcome = message.welcome();
    if (message.has_goodbye()) goodbye = message.goodbye();
    if (message.has_text()) read.push_back(message.text().text());
    if (message.has_pong()) pong = message.pong();
    if (message.has_clock() && is_awake) Ping(++clocks);
    is_seated |= message.has_packet();
  }
  void OnClosed(std::string_view /*why*/) override { is_closed = true; }

  void Send(const protocol::ClientMessage& message) const {
    if (const auto open = wire.lock())
      open->Write(message.SerializeAsString(), net::Wire::kReliable);
  }

  void Ping(uint32_t number) const {
    protocol::ClientMessage message;
    message.set_ping(number);
    Send(message);
  }

  void Give(const std::string& line, const std::optional<protocol::AccountChange>& change = {}) {
    protocol::ClientMessage message;
    message.mutable_command()->set_number(++commands);
    message.mutable_command()->set_line(line);
    if (change) *message.mutable_command()->mutable_account_change() = *change;
    Send(message);
  }

  std::weak_ptr<net::Wire> wire;
  protocol::Welcome welcome;
  protocol::Goodbye goodbye;
  std::vector<std::string> read;
  uint32_t commands = 0, clocks = 0, pong = 0;
  bool is_awake = true, is_seated = false, is_closed = false;
};

class PresenceTest : public testing::Test {
 protected:
  static Settings Listening() {
    Settings settings = SmallSettings();
    settings.listen.http = "127.0.0.1:0";
    return settings;
  }

  bool RunUntil(const std::function<bool()>& done) {
    const Time end = net::Loop::Now() + std::chrono::seconds(60);
    for (net::Timer pause(loop_); !done() && net::Loop::Now() < end; loop_.Run()) {
      pause.After(Milliseconds(2), [this] { loop_.Stop(); });
    }
    return done();
  }

  // Returns once it is playing, or has been refused.
  std::shared_ptr<Page> Open(const std::function<void(protocol::Login&)>& fill) {
    auto page = std::make_shared<Page>();
    page->wire = net::DialWeb(loop_, {gateway_->addresses().http, "/play"}, page).value();
    protocol::ClientMessage message;
    protocol::Login& login = *message.mutable_login();
    login.set_version(protocol::VERSION);
    login.set_name("Ann");
    login.set_want_token(true);
    fill(login);
    page->Send(message);
    EXPECT_TRUE(RunUntil([&] { return page->is_seated || page->is_closed; }));
    return page;
  }

  std::shared_ptr<Page> WithPassword(const std::string& password, bool create = false,
                                     uint32_t max_silence_ms = 0) {
    return Open([&](protocol::Login& login) {
      login.set_password(password);
      login.set_create(create);
      login.set_max_silence_ms(max_silence_ms);
    });
  }

  std::shared_ptr<Page> Resume(const Page& earlier) {
    return Open([&](protocol::Login& login) {
      login.set_token(earlier.welcome.token());
      login.set_resumes(earlier.welcome.login());
    });
  }

  CapturedLog log_;
  trial::ScratchFolder folder_;
  const std::unique_ptr<RealmCore> realm_ =
      trial::Boot(trial::ThreadedSetup(std::make_shared<MemoryStore>()), SmallGame()).value();
  const std::unique_ptr<Gateway> gateway_ =
      Gateway::Start(*realm_, Listening(), folder_.path(), kCheapHash).value();
  net::Loop loop_;
};

TEST_F(PresenceTest, APageResumesByItsTokenButNotAgainstANewerLogin) {
  const auto first = WithPassword("secret", /*create=*/true), second = Resume(*first);
  EXPECT_TRUE(second->is_seated);
  EXPECT_EQ(second->welcome.login(), first->welcome.login());

  const auto newer = WithPassword("secret"), stale = Resume(*first);
  EXPECT_THAT(stale->goodbye.reason(), HasSubstr("another login"));
  EXPECT_FALSE(stale->goodbye.come_back() || stale->goodbye.token_void());
  newer->Ping(77);
  EXPECT_TRUE(RunUntil([&] { return newer->pong == 77; }));
}

TEST_F(PresenceTest, QuittingVoidsTheTokenOfThatLoginAlone) {
  const auto phone = WithPassword("secret", /*create=*/true), library = WithPassword("secret");
  library->Give("quit");
  ASSERT_TRUE(RunUntil([&] { return library->is_closed; }));
  EXPECT_TRUE(library->goodbye.token_void());
  EXPECT_TRUE(Resume(*library)->goodbye.token_void());
  EXPECT_TRUE(Resume(*phone)->is_seated);
}

TEST_F(PresenceTest, ANewPasswordKeepsItsSpacesAndBringsANewToken) {
  const auto page = WithPassword("secret", /*create=*/true);
  const std::string old_token = page->welcome.token();
  protocol::AccountChange change;
  change.set_password("secret");
  change.set_new_password(" spaced out ");
  page->Give("", change);
  ASSERT_TRUE(RunUntil([&] { return !page->read.empty(); }));
  EXPECT_NE(page->welcome.token(), old_token);
  EXPECT_TRUE(Resume(*page)->is_seated);
  EXPECT_FALSE(WithPassword("spaced out")->is_seated);
  EXPECT_TRUE(WithPassword(" spaced out ")->is_seated);
}

TEST_F(PresenceTest, AClientThatFallsSilentIsDroppedAndLaterToldWhatItMissed) {
  const auto page = WithPassword("secret", /*create=*/true, /*max_silence_ms=*/2400);
  // Longer than it may be silent, with nothing but the server's nudges to answer.
  ASSERT_TRUE(RunUntil([&] { return page->pong == 5; }));
  page->is_awake = false;
  ASSERT_THAT(realm_->Post("a", [id = IdFromBytes(page->welcome.character())](
                                    Dungeon& dungeon) { dungeon.Find(id).Tell("A wolf howls."); }),
              IsOk());
  ASSERT_TRUE(RunUntil([&] { return page->is_closed; }));
  EXPECT_TRUE(page->goodbye.come_back());
  EXPECT_THAT(Resume(*page)->read, Contains("  A wolf howls."));
}

}  // namespace

}  // namespace realmkeep::players
