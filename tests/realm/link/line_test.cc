// A realm on real threads and sockets, against a caller that says what it likes.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/limits.h"
#include "base/net/loop.h"
#include "base/net/wire.h"
#include "proto/serialized.h"
#include "realm/gateway/gateway.h"
#include "realm/link/identity.h"
#include "realm/link/tunnel.h"
#include "realm/store/memory_store.h"
#include "tests/realm/link/mock_peer.h"

namespace realmkeep::links {
namespace {

using proto::link::Frame;
using testing::HasSubstr;

struct Caller final : net::Party {
  explicit Caller(const std::string& secret)
      : tunnel(Tunnel::CredentialsOf(secret), /*is_caller=*/true) {}

  void OnMessage(std::string_view bytes) override {
    if (!tunnel.Feed(bytes).ok()) return;
    while (const std::optional<std::string> frame = tunnel.TakeFrame().value())
      EXPECT_TRUE(heard.MergeFromString(*frame));
    Write();
  }
  void OnAllWritten() override { Write(); }
  void OnClosed(std::string_view /*why*/) override { is_closed = true; }

  void Write() {
    std::string piece = tunnel.TakeOutput(limits::kMaxClientMessageBytes);
    if (const auto open = wire.lock(); open && !piece.empty())
      open->Write(std::move(piece), net::Wire::kReliable);
  }
  void Say(const std::string& frame) {
    tunnel.Send(frame);
    Write();
  }

  Tunnel tunnel;
  std::weak_ptr<net::Wire> wire;
  // The last frame.
  Frame heard;
  bool is_closed = false;
};

class LineTest : public testing::Test {
 protected:
  void SetUp() override {
    proto::LinkTerms terms;
    terms.set_name("away");
    terms.set_key(PublicKeyOf(friends_));
    terms.add_admits("bag");
    terms.set_dungeon("a");
    const auto store = std::make_shared<MemoryStore>();
    ASSERT_TRUE(SaveSecret(*store, RandomSecret(kKeyBytes)).ok());
    realm_ = trial::Boot(trial::ThreadedSetup(store), PortTown({terms})).value();
    gateway_ = Gateway::Start(*realm_, {.listen = {.http = "127.0.0.1:0"}}, folder_.path()).value();
  }

  bool RunUntil(const std::function<bool()>& done) {
    const Time end = net::Loop::Now() + std::chrono::seconds(60);
    for (net::Timer pause(loop_); !done() && net::Loop::Now() < end; loop_.Run())
      pause.After(Milliseconds(2), [this] { loop_.Stop(); });
    return done();
  }

  // The realm takes no call until it has read its key.
  std::shared_ptr<Caller> Call(const std::string& secret) {
    auto caller = std::make_shared<Caller>(secret);
    caller->wire = net::DialWeb(loop_, {gateway_->addresses().http, "/link"}, caller).value();
    caller->Write();
    EXPECT_TRUE(RunUntil([&] { return caller->is_closed || caller->heard.has_hello(); }));
    return caller->is_closed ? Call(secret) : caller;
  }

  std::string GoodbyeAfter(const std::string& secret, const std::vector<std::string>& frames) {
    const std::shared_ptr<Caller> caller = Call(secret);
    for (const std::string& frame : frames) caller->Say(frame);
    EXPECT_TRUE(RunUntil([&] { return caller->is_closed; }));
    return caller->heard.goodbye();
  }

  static std::string Bytes(const std::string& frame) { return Serialized(FromText<Frame>(frame)); }

  const std::string friends_ = RandomSecret(kKeyBytes);
  const std::string hello_ = Bytes("hello { version: 1 }");
  const trial::ScratchFolder folder_;
  std::unique_ptr<RealmCore> realm_;
  std::unique_ptr<Gateway> gateway_;
  net::Loop loop_;
};

TEST_F(LineTest, BadCallersAreToldWhyAndAGoodOneIsServedAfterThem) {
  EXPECT_THAT(GoodbyeAfter(RandomSecret(kKeyBytes), {hello_}),
              HasSubstr("has no link with the key"));
  EXPECT_THAT(GoodbyeAfter(friends_, {Bytes("hello { version: 2 }")}),
              HasSubstr("versions 1 and 2"));
  EXPECT_THAT(GoodbyeAfter(friends_, {Bytes("page {}")}), HasSubstr("must be a hello"));
  EXPECT_THAT(GoodbyeAfter(friends_, {hello_, "\xff"}),
              HasSubstr("bad input: a frame does not parse"));
  EXPECT_THAT(GoodbyeAfter(friends_, {hello_, std::string(limits::kMaxLinkFrameBytes + 1, 'x')}),
              HasSubstr("bad input: a frame is past the limit"));
  const std::shared_ptr<Caller> babbler = Call(friends_);
  babbler->wire.lock()->Write("this is not TLS", net::Wire::kReliable);
  EXPECT_TRUE(RunUntil([&] { return babbler->is_closed; }));
  EXPECT_EQ(realm_->CountObjects(), 2);

  const std::shared_ptr<Caller> caller = Call(friends_);
  caller->Say(hello_);
  caller->Say(Bytes("page {}"));
  ASSERT_TRUE(RunUntil([&] { return caller->heard.standing().agrees(); }));
  caller->Say(Bytes("standing { agrees: true }"));
  // It takes a hundred messages of the WebSocket.
  Frame offer;
  offer.mutable_offer()->set_ticket(std::string(16, 't'));
  offer.mutable_offer()->set_manifest(Serialized(FromText<proto::link::Manifest>(
      "things { id { low: 1 } prototype: 'bag' properties { name: 'Memo' fields { name: 'text' "
      "value { text: '" +
      std::string(200'000, 'x') + "' } } } }")));
  caller->Say(Serialized(offer));
  EXPECT_TRUE(RunUntil([&] { return realm_->CountObjects() == 3; }));
}

}  // namespace
}  // namespace realmkeep::links
