// A real gateway and the client library, on loopback.

#include "realm/gateway/gateway.h"

#include <cstdlib>
#include <deque>

#include "base/net/wire.h"
#include "client/connection.h"
#include "realm/gateway/origin.h"
#include "realm/store/memory_store.h"
#include "tests/base/captured_log.h"
#include "tests/realm/players/small_game.h"
#include "tests/realm/small_realm.h"

namespace realmkeep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Guest {
  Guest(net::Loop& loop, const client::Connection::Options& options)
      : connection(loop, options,
                   {.on_text =
                        [this](const protocol::Text& text) {
                          told.push_back(fmt::format("{} {}", text.refused(), text.text()));
                        },
                    .on_closed = [this](std::string_view reason) { ended = reason; }}) {}

  std::vector<std::string> told;
  std::string ended;
  client::Connection connection;
};

// A client that writes whatever it is told to.
struct Stranger final : net::Party {
  void OnMessage(std::string_view bytes) override {
    protocol::ServerMessage message;
    EXPECT_TRUE(message.ParseFromString(std::string(bytes)));
    goodbye += message.goodbye().reason();
    ticket += message.ticket().secret();
    on_message();
  }
  void OnClosed(std::string_view /*why*/) override { closed = true; }

  std::function<void()> on_message = [] {};
  std::string goodbye;
  std::string ticket;
  bool closed = false;
};

class GatewayTest : public testing::Test {
 protected:
  GatewayTest() { settings_.listen = {.http = "127.0.0.1:0", .udp = "127.0.0.1:0"}; }

  absl::Status Open() {
    RK_ASSIGN_OR_RETURN(gateway_, Gateway::Start(*realm_, settings_, folder_.path(),
                                                 players::kCheapHash, helpers_));
    return absl::OkStatus();
  }

  client::Connection::Options As(const std::string& name, bool udp = false) const {
    return {"ws://" + gateway_->addresses().http, name, "secret", /*create=*/true, udp};
  }

  bool RunUntil(const std::function<bool()>& done) {
    const Time end = net::Loop::Now() + std::chrono::seconds(60);
    for (net::Timer pause(loop_); !done(); loop_.Run()) {
      if (net::Loop::Now() > end) return false;
      pause.After(Milliseconds(2), [this] { loop_.Stop(); });
    }
    return true;
  }

  bool Enters(Guest& guest) {
    return RunUntil([&] { return guest.connection.self() != nullptr || !guest.ended.empty(); }) &&
           guest.ended.empty();
  }

  bool Answers(Guest& guest, uint32_t command) {
    return RunUntil([&] { return guest.connection.view().answered() == command; });
  }

  std::weak_ptr<net::Wire> Dial(const std::shared_ptr<Stranger>& stranger, bool udp) {
    return (udp ? net::DialUdp(loop_, gateway_->addresses().udp, stranger)
                : net::DialWeb(loop_, {gateway_->addresses().http, "/play"}, stranger))
        .value();
  }

  // The reason that it is given, once it has been cut off.
  std::string GoodbyeFor(const std::vector<std::string>& messages, bool udp = false) {
    const auto stranger = std::make_shared<Stranger>();
    const auto wire = Dial(stranger, udp);
    for (const std::string& message : messages) wire.lock()->Write(message, net::Wire::kReliable);
    EXPECT_TRUE(RunUntil([&] { return stranger->closed; }));
    return stranger->goodbye;
  }

  void MakeCertificate(const std::string& name) const {
    const std::string command = fmt::format(
        "cd '{0}' && openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 "
        "-subj /CN={1} -addext subjectAltName=IP:127.0.0.1 -keyout {1}.key -out {1}.pem "
        "2>/dev/null",
        folder_.path().string(), name);
    ASSERT_EQ(std::system(command.c_str()), 0);
  }

  Gateway::Helpers helpers_;
  CapturedLog log_;
  trial::ScratchFolder folder_;
  Settings settings_ = players::SmallSettings();
  const std::unique_ptr<RealmCore> realm_ =
      trial::Boot(trial::ThreadedSetup(std::make_shared<MemoryStore>()), players::SmallGame())
          .value();
  std::unique_ptr<Gateway> gateway_;
  net::Loop loop_;
};

class EitherTransport : public GatewayTest, public testing::WithParamInterface<bool> {};

TEST_P(EitherTransport, APlayerLootsTalksAndTravels) {
  ASSERT_THAT(Open(), IsOk());
  Guest ann(loop_, As("Ann", GetParam()));
  ASSERT_TRUE(Enters(ann)) << ann.ended;
  const client::View& view = ann.connection.view();
  EXPECT_EQ(view.Find(ann.connection.self()->properties(), "Name", "text")->text(), "Ann");
  const auto coin = std::ranges::find_if(view.ghosts(), [&](const auto& entry) {
    return entry.second.has_cell() && view.Find(entry.second.properties(), "Portable") != nullptr;
  });
  ASSERT_NE(coin, view.ghosts().end());
  const ObjectId id = view.IdOf(coin->second);

  ann.connection.Command("take", {coin->first});
  ann.connection.Command("take", {999});
  ann.connection.Command("e");
  ann.connection.Command("e");
  ASSERT_TRUE(Answers(ann, ann.connection.Command("say here")));
  EXPECT_EQ(view.setting().dungeon(), "b");
  EXPECT_EQ(view.Find(id)->inside(), ann.connection.self()->index());
  ASSERT_TRUE(RunUntil([&] { return ann.told.size() == 3; }));
  EXPECT_THAT(ann.told,
              ElementsAre("0 You take the coin.", "2 That is not here.", "0 You say: here"));

  gateway_->Close();
  ASSERT_TRUE(RunUntil([&] { return !ann.ended.empty(); }));
  EXPECT_EQ(ann.ended, "The realm is shutting down.");
}

TEST_P(EitherTransport, AReloadBringsANewSceneAndSchema) {
  ASSERT_THAT(Open(), IsOk());
  Guest ann(loop_, As("Ann", GetParam()));
  ASSERT_TRUE(Enters(ann)) << ann.ended;
  const uint32_t scene = ann.connection.view().ack().scene();
  EXPECT_THAT(trial::Finish([&](Realm::Done done) {
                realm_->Reload(std::make_shared<ReloadReport>(), std::move(done));
              }),
              IsOk());
  ASSERT_TRUE(RunUntil([&] { return ann.connection.view().ack().scene() > scene; }));
  EXPECT_NE(ann.connection.self(), nullptr);
}

TEST_P(EitherTransport, WhatIsNotTheProtocolIsToldSoAndCutOff) {
  settings_.limits.login_time = Milliseconds(1500);
  ASSERT_THAT(Open(), IsOk());
  protocol::ClientMessage old, early;
  old.mutable_login()->set_version(7);
  early.mutable_command()->set_number(1);
  EXPECT_THAT(GoodbyeFor({"\xff\xff"}, GetParam()), HasSubstr("no ClientMessage"));
  EXPECT_THAT(GoodbyeFor({old.SerializeAsString()}, GetParam()),
              HasSubstr("version 1 of the protocol, not 7"));
  EXPECT_THAT(GoodbyeFor({early.SerializeAsString()}, GetParam()),
              HasSubstr("Login must come first"));
  EXPECT_THAT(GoodbyeFor({}, GetParam()), HasSubstr("too long to log in"));
  old.mutable_login()->set_version(protocol::VERSION);
  EXPECT_THAT(GoodbyeFor({old.SerializeAsString()}, GetParam()),
              HasSubstr(GetParam() ? "ticket" : "wrong"));
  old.mutable_login()->set_name(std::string(limits::kMaxClientMessageBytes, 'x'));
  EXPECT_THAT(GoodbyeFor({old.SerializeAsString()}, GetParam()), testing::Not(HasSubstr("wrong")));
}

INSTANTIATE_TEST_SUITE_P(Udp, EitherTransport, testing::Bool());

// With true, every socket is on a helper's thread.
class EitherThread : public GatewayTest, public testing::WithParamInterface<bool> {
 protected:
  EitherThread() { helpers_.threads = GetParam() ? 2 : 0; }
};

INSTANTIATE_TEST_SUITE_P(Helpers, EitherThread, testing::Bool());

TEST_P(EitherThread, SoManyThatItWorksInTicksAreAllAnsweredInOrder) {
  constexpr size_t kGuests = 2 * limits::kBusyConnections + 8;
  settings_.limits.connections_per_address = settings_.limits.new_accounts = kGuests;
  ASSERT_THAT(Open(), IsOk());
  std::deque<Guest> guests;
  while (guests.size() < kGuests) {
    ASSERT_TRUE(Enters(guests.emplace_back(loop_, As(fmt::format("guest{}", guests.size())))))
        << guests.back().ended;
  }
  std::vector<std::string> expected;
  for (int round = 1; round <= 15; ++round) {
    expected.push_back(fmt::format("{} That is not here.", round));
    for (Guest& guest : guests) guest.connection.Command("take", {9999});
    for (Guest& guest : guests) ASSERT_TRUE(Answers(guest, round));
  }
  for (const Guest& guest : guests) EXPECT_EQ(guest.told, expected);
  // It must end cleanly with all of them connected.
  gateway_.reset();
  EXPECT_TRUE(RunUntil([&] { return !guests.back().ended.empty(); }));
}

TEST_P(EitherThread, ACommandThatFollowsALoginAtOnceWaitsForItsVerdict) {
  ASSERT_THAT(Open(), IsOk());
  protocol::ClientMessage login, quit;
  login.mutable_login()->set_version(protocol::VERSION);
  login.mutable_login()->set_name("Ann");
  login.mutable_login()->set_password("secret");
  login.mutable_login()->set_create(true);
  quit.mutable_command()->set_number(1);
  quit.mutable_command()->set_line("quit");
  EXPECT_THAT(GoodbyeFor({login.SerializeAsString(), quit.SerializeAsString()}),
              HasSubstr("Goodbye"));
}

TEST_F(GatewayTest, ClientsOfBothVersionsSeeAndHearTheSame) {
  ASSERT_THAT(Open(), IsOk());
  struct Hearer {
    uint32_t version = 0;
    std::string words;
    std::optional<client::Connection> connection;
  } hearers[2];
  for (const uint32_t version : {1, 2}) {
    Hearer& hearer = hearers[version - 1];
    client::Connection::Options options = As(fmt::format("Ann{}", version));
    options.newest_version = version;
    hearer.connection.emplace(
        loop_, options,
        client::Connection::Handlers{
            .on_welcome =
                [&](const protocol::Welcome& welcome) { hearer.version = welcome.version(); },
            .on_text = [&](const protocol::Text& text) { hearer.words += text.speech().words(); }});
    ASSERT_TRUE(RunUntil([&] { return hearer.connection->self() != nullptr; }));
    EXPECT_EQ(hearer.version, version);
  }
  Guest bob(loop_, As("Bob"));
  ASSERT_TRUE(Enters(bob));
  bob.connection.Command("say grüß dich");
  const ObjectId id = client::View::IdOf(*bob.connection.self());
  std::vector<std::string> seen;
  for (Hearer& hearer : hearers) {
    const client::View& view = hearer.connection->view();
    ASSERT_TRUE(RunUntil([&] { return !hearer.words.empty() && view.Find(id) != nullptr; }));
    EXPECT_EQ(hearer.words, "grüß dich");
    protocol::Ghost ghost = *view.Find(id);
    ghost.clear_index();
    seen.push_back(ghost.ShortDebugString());
  }
  EXPECT_EQ(seen[0], seen[1]);
}

TEST_P(EitherThread, ABurstOfCommandsIsSlowedAndNoneIsLost) {
  settings_.limits.commands_per_second = 100'000;
  ASSERT_THAT(Open(), IsOk());
  Guest ann(loop_, As("Ann"));
  std::vector<std::string> expected;
  for (int i = 0; i < 400; ++i) {
    ann.connection.Command(fmt::format("say {}", i));
    expected.push_back(fmt::format("0 You say: {}", i));
  }
  ASSERT_TRUE(Answers(ann, 400));
  EXPECT_EQ(ann.told, expected);
}

TEST_P(EitherThread, OneThatDoesNotReadIsCutOffAndOthersPlayOn) {
  settings_.limits.commands_per_second = 100'000;
  ASSERT_THAT(Open(), IsOk());
  Guest ann(loop_, As("Ann")), deaf(loop_, As("Deaf"));
  ASSERT_TRUE(Enters(ann) && Enters(deaf));
  deaf.connection.SetPaused(true);
  const ObjectId character = client::View::IdOf(*deaf.connection.self());
  ASSERT_TRUE(RunUntil([&] {
    realm_
        ->Post("a",
               [character](Dungeon& dungeon) {
                 dungeon.Find(character).Tell(std::string(20'000, 'x'));
               })
        .IgnoreError();
    return realm_->state.directory->EntryOf(character) == kParked;
  }));
  EXPECT_TRUE(Answers(ann, ann.connection.Command("who")));
  EXPECT_THAT(ann.told, ElementsAre("0 Playing (1): Ann."));
}

TEST_P(EitherThread, ConnectionsFromOneAddressAreCounted) {
  settings_.limits.connections_per_address = 1;
  ASSERT_THAT(Open(), IsOk());
  Guest ann(loop_, As("Ann"));
  ASSERT_TRUE(Enters(ann));
  Guest bob(loop_, As("Bob"));
  EXPECT_FALSE(Enters(bob));
  EXPECT_THAT(bob.ended, HasSubstr("too many connections"));
}

TEST_F(GatewayTest, OneThatWasTurnedAwayKeepsNobodyOut) {
  settings_.limits.connections_per_address = 1;
  ASSERT_THAT(Open(), IsOk());
  std::optional<Guest> ann(std::in_place, loop_, As("Ann"));
  ASSERT_TRUE(Enters(*ann));
  // It does not read its goodbye, so its socket stays open.
  Guest lingering(loop_, As("Lingering"));
  lingering.connection.SetPaused(true);
  Guest early(loop_, As("Bob"));
  ASSERT_FALSE(Enters(early));

  ann.reset();
  ASSERT_TRUE(RunUntil([&] { return realm_->node.telemetry.players == 0; }));
  Guest bob(loop_, As("Bob"));
  EXPECT_TRUE(Enters(bob)) << bob.ended;
}

TEST_F(GatewayTest, GoingOnOverUdpNeedsNoSecondPlace) {
  settings_.limits.connections = settings_.limits.connections_per_address = 1;
  ASSERT_THAT(Open(), IsOk());
  const auto web = std::make_shared<Stranger>(), udp = std::make_shared<Stranger>();
  protocol::ClientMessage message;
  protocol::Login& login = *message.mutable_login();
  login.set_version(protocol::VERSION);
  login.set_name("Ann");
  login.set_password("secret");
  login.set_create(true);
  login.set_want_ticket(true);
  const auto wire = Dial(web, /*udp=*/false);
  web->on_message = [wire] { wire.lock()->SetPaused(true); };
  wire.lock()->Write(message.SerializeAsString(), net::Wire::kReliable);
  ASSERT_TRUE(RunUntil([&] { return !web->ticket.empty(); }));

  login.set_ticket(web->ticket);
  Dial(udp, /*udp=*/true).lock()->Write(message.SerializeAsString(), net::Wire::kReliable);
  ASSERT_TRUE(RunUntil([&] { return udp->closed || realm_->node.telemetry.players == 1; }));
  EXPECT_FALSE(udp->closed) << udp->goodbye;
}

TEST_P(EitherThread, TlsNeedsAFittingKeyAndAClientThatTrustsIt) {
  MakeCertificate("realm");
  MakeCertificate("other");
  const auto listen = [&](const char* key) {
    return net::Certificate::Watch(folder_.path() / "realm.pem", folder_.path() / key).status();
  };
  EXPECT_THAT(listen("missing.key"), Says("cannot read the private key"));
  EXPECT_THAT(listen("other.key"), Says("other.key is not the key of"));

  settings_.listen.certificate = "realm.pem";
  settings_.listen.private_key = "realm.key";
  ASSERT_THAT(Open(), IsOk());
  client::Connection::Options options = As("Ann");
  Guest plain(loop_, options);
  EXPECT_FALSE(Enters(plain));
  options.url.insert(2, "s");
  options.authorities = folder_.path() / "other.pem";
  Guest wary(loop_, options);
  EXPECT_FALSE(Enters(wary));
  EXPECT_THAT(wary.ended, HasSubstr("certificate verify failed"));
  options.authorities = folder_.path() / "realm.pem";
  Guest trusting(loop_, options);
  EXPECT_TRUE(Enters(trusting)) << trusting.ended;
}

TEST(Origin, OnlyOwnAndListedPagesMayConnect) {
  Settings::Listen listen{.origins = {"https://Play.example"}};
  const auto admits = [&](std::string_view host, std::string_view origin) {
    return gateway::HasFriendlyOrigin({"/play", host, origin, /*is_upgrade=*/true}, listen);
  };
  EXPECT_TRUE(admits("realm.example:8080", ""));
  EXPECT_TRUE(admits("127.0.0.1:8080", "http://127.0.0.1:8080"));
  EXPECT_TRUE(admits("localhost:8080", "http://localhost:8080"));
  EXPECT_TRUE(admits("realm.example", "https://play.example"));
  EXPECT_FALSE(admits("127.0.0.1:8080", "http://127.0.0.1:3000"));
  EXPECT_FALSE(admits("127.0.0.1:8080", "null"));
  EXPECT_FALSE(admits("rebound.example:8080", "http://rebound.example:8080"));
  listen.certificate = "realm.pem";
  EXPECT_TRUE(admits("realm.example", "https://realm.example"));
  EXPECT_FALSE(admits("realm.example", "http://realm.example"));
}

}  // namespace
}  // namespace realmkeep
