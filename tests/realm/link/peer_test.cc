// A realm, against a peer that says what no realm would.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "base/limits.h"
#include "dungeon/core.h"
#include "dungeon/objects/character.h"
#include "proto/fields.h"
#include "proto/serialized.h"
#include "realm/link/identity.h"
#include "realm/link/manifest.h"
#include "tests/realm/link/mock_peer.h"

namespace realmkeep::links {
namespace {

using proto::link::Frame;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kCoin = "things { id { low: 1 } prototype: 'coin' }";

std::string Offering(const std::string& text) { return Serialized(FromText<Manifest>(text)); }

std::string IdInText(ObjectId id) {
  return fmt::format("id {{ high: {} low: {} }}", id.high, id.low);
}

std::string ThingWith(const std::string& prototype, const std::string& properties) {
  return fmt::format("things {{ id {{ low: 1 }} prototype: '{}' {} }}", prototype, properties);
}

std::string MemoOf(const std::string& value) {
  return ThingWith("bag",
                   "properties { name: 'Memo' fields { name: 'any' value { " + value + " } } }");
}

class PeerTest : public testing::Test {
 protected:
  void SetUp() override {
    peer_.In("a", [&](Dungeon& here) { crown_ = here.Objects().front().id(); });
    before_ = peer_.Dump();
    peer_.Connect();
  }

  std::string RefusalOf(const std::string& manifest) {
    const auto verdict = peer_.Offer(Offering(manifest));
    return !verdict                 ? "no verdict: " + peer_.goodbye
           : verdict->is_accepted() ? "accepted"
                                    : verdict->refusal();
  }

  // Has a new bag set out, and returns its id and its offer.
  std::pair<ObjectId, proto::link::Offer> SendBag() {
    ObjectId id;
    peer_.heard.clear();
    peer_.In("a", [&](Dungeon& here) {
      const GameObject bag = here.Spawn("bag", Position()).value();
      id = bag.id();
      bag.Transfer({.realm = "away"});
    });
    return {id, std::ranges::find_if(peer_.heard, &Frame::has_offer)->offer()};
  }

  void Accept(const proto::link::Offer& offer) {
    Frame frame;
    frame.mutable_verdict()->set_ticket(offer.ticket());
    frame.mutable_verdict()->set_is_accepted(true);
    peer_.Send(frame);
  }

  MockPeer peer_;
  ObjectId crown_;
  std::string before_;
};

TEST_F(PeerTest, SoundOfferArrivesOnceHoweverOftenItIsRepeated) {
  const std::string ticket(16, 't');
  EXPECT_TRUE(peer_.Offer(Offering(kCoin), ticket).value_or(proto::link::Verdict()).is_accepted());
  const std::string once = peer_.Dump();
  EXPECT_THAT(
      once,
      HasSubstr(R"("passport":{"realm":"away","id":"00000000-0000-0000-0000-000000000001"})"));

  // Under the same ticket even other goods get the first verdict, also after a crash.
  EXPECT_TRUE(peer_.Offer(Offering(kCoin), ticket).value_or(proto::link::Verdict()).is_accepted());
  ASSERT_TRUE(peer_.sea.Boot(peer_.home).ok());
  peer_.Connect();
  EXPECT_TRUE(peer_.Offer(Offering("things { id { low: 2 } prototype: 'bag' }"), ticket)
                  .value_or(proto::link::Verdict())
                  .is_accepted());
  EXPECT_EQ(RefusalOf(kCoin), "the coin is here already");
  EXPECT_EQ(peer_.Dump(), once);
  EXPECT_EQ(peer_.Describe().received(), 1);
}

TEST_F(PeerTest, RefusalIsRemembered) {
  const std::string ticket(16, 't');
  EXPECT_TRUE(peer_.Offer(Offering(ThingWith("crown", "")), ticket)
                  .value_or(proto::link::Verdict())
                  .has_refusal());
  EXPECT_TRUE(peer_.Offer(Offering(kCoin), ticket).value_or(proto::link::Verdict()).has_refusal());
  EXPECT_EQ(peer_.Dump(), before_);
}

TEST_F(PeerTest, MalformedAndOversizedOffersCloseTheLinkAndChangeNothing) {
  std::string many = kCoin, deep = kCoin, nested = "integer: 1", timers;
  for (size_t i = 0; i < limits::kMaxCrossingObjects; ++i)
    many += fmt::format("things {{ id {{ low: {} }} parent: 0 }}", i + 2);
  for (int i = 0; i <= limits::kMaxCrossingDepth; ++i)
    deep += fmt::format("things {{ id {{ low: {} }} parent: {} }}", i + 2, i);
  for (int i = 0; i <= limits::kMaxScriptTableNesting; ++i)
    nested = fmt::format("table {{ items {{ {} }} }}", nested);
  for (size_t i = 0; i <= limits::kMaxTimersPerObject; ++i)
    timers += fmt::format("timers {{ name: '{}' }}", i);
  const std::string character = IdInText(ObjectId::Mint(kBirthplaceOfCharacters, 1, 1));

  for (const auto& [manifest, why] : std::initializer_list<std::pair<std::string, std::string>>{
           {"\xff\xff\xff", "does not parse"},
           {"", "from 1 to 1000 things"},
           {Offering(many), "from 1 to 1000 things"},
           {Offering(deep), "limit of 16 deep"},
           {Offering(MemoOf("text: '" + std::string(limits::kMaxCrossingBytes, 'x') + "'")),
            "limit of 262144 bytes"},
           {Offering("things { prototype: 'coin' }"), "no id"},
           {Offering("things { id { low: 1 } parent: 0 }"), "no tree"},
           {Offering(std::string(kCoin) + "things { id { low: 2 } parent: 1 }"), "no tree"},
           {Offering(std::string(kCoin) + "things { id { low: 2 } }"), "no tree"},
           {Offering(std::string(kCoin) + "things { id { low: 1 } parent: 0 }"), "that of another"},
           {Offering(std::string(kCoin) + "things { " + character + " parent: 0 }"),
            "a character is inside"},
           {Offering(ThingWith("coin", "properties { name: 'Name' } properties { name: 'Name' }")),
            "property twice"},
           {Offering(ThingWith("rat", "properties { name: 'Wander' " + timers + " }")),
            "limit of 256 timers"},
           {Offering(MemoOf(nested)), "too deep"},
           {Offering(MemoOf("table { keys { integer: 1 } }")), "malformed"},
           {Offering(MemoOf("table { keys { real: nan } values { integer: 1 } }")), "malformed"},
           {Offering(MemoOf("cell { x: 2000000000 }")), "malformed"},
           {Offering(std::string(kCoin) + "is_obituary: true"), "an obituary must be"},
       }) {
    peer_.Connect();
    EXPECT_FALSE(peer_.Offer(manifest).has_value()) << why;
    EXPECT_THAT(peer_.goodbye, testing::AllOf(testing::StartsWith("bad input: "), HasSubstr(why)));
    const proto::admin::LinkReply link = peer_.Describe();
    EXPECT_EQ(link.state(), "down");
    EXPECT_EQ(link.reason(), peer_.goodbye);
  }
  EXPECT_EQ(peer_.Dump(), before_);
}

TEST_F(PeerTest, FramesOutOfTurnCloseTheLink) {
  for (const auto& [frame, why] : std::initializer_list<std::pair<std::string, std::string>>{
           {"hello {}", "second hello"},
           {"page {}", "unasked"},
           {"ask {}", "out of turn"},
           {"offer { ticket: 'short' }", "16 bytes"},
           {"verdict { ticket: '0123456789abcdef' is_accepted: true }", "was not offered"},
           {"inquiry { low: 1 }", "no character"},
           {"pass { secret: '\\033[2J' }", "letters and digits"},
       }) {
    peer_.Connect();
    peer_.Send(FromText<Frame>(frame));
    EXPECT_THAT(peer_.goodbye, HasSubstr(why));
  }
  peer_.Connect(/*agrees=*/false);
  EXPECT_THAT(RefusalOf(kCoin), HasSubstr("before the ledgers agree"));
  peer_.Connect();
  peer_.Send(std::vector<std::string>{"\xff"});
  EXPECT_THAT(peer_.goodbye, HasSubstr("does not parse"));
  EXPECT_EQ(peer_.Dump(), before_);
}

TEST_F(PeerTest, WhatIsNotAdmittedRefusesTheWholeTravellerAndIsNamed) {
  const auto field = [](const std::string& property, const std::string& name,
                        const std::string& value) {
    return fmt::format("properties {{ name: '{}' fields {{ name: '{}' value {{ {} }} }} }}",
                       property, name, value);
  };
  for (const auto& [manifest, why] : std::initializer_list<std::pair<std::string, std::string>>{
           {ThingWith("bag", "") + "things { id { low: 2 } parent: 0 prototype: 'crown' }",
            "the crown is not admitted"},
           {ThingWith("dragon", ""), "the dragon is not admitted"},
           {ThingWith("", ""), "is not admitted"},
           {ThingWith("coin", field("Portal", "dungeon", "text: 'b'")),
            "the coin is not admitted with its Portal"},
           {ThingWith("coin", "properties { name: 'Curse' is_added: true }"), "with its Curse"},
           {ThingWith("player", field("Chains", "roots", "table {}")), "with its Chains"},
           {ThingWith("coin", field("Stack", "colour", "integer: 1")), "with its Stack.colour"},
           {ThingWith("coin", field("Stack", "count", "text: 'many'")),
            "count must be a whole number"},
           {ThingWith("coin", field("Stack", "count", "integer: 0")), "with its Stack: count"},
           {ThingWith("\\033[2J", ""), "the \\x1b[2J is not admitted"},
           {"things { " + IdInText(ObjectId::Mint(kBirthplaceOfCharacters, 1, 1)) +
                " prototype: 'player' } account: 'ann@elsewhere'",
            "no account"},
       }) {
    EXPECT_THAT(RefusalOf(manifest), HasSubstr(why));
  }
  EXPECT_EQ(peer_.Describe().state(), "open");
  EXPECT_EQ(peer_.Dump(), before_);
}

TEST_F(PeerTest, ForgedHomecomingTouchesNothingThatNeverLeft) {
  EXPECT_EQ(RefusalOf("things { " + IdInText(crown_) + " is_homebound: true prototype: 'coin' }"),
            "the coin never left this realm");
  const ObjectId character = ObjectId::Mint(kBirthplaceOfCharacters, 1, 1);
  EXPECT_EQ(
      RefusalOf("things { " + IdInText(character) + " is_homebound: true } is_obituary: true"),
      "you may not enter");
  Frame summons;
  SetId(crown_, *summons.mutable_summons());
  peer_.Send(summons);
  EXPECT_EQ(peer_.Dump(), before_);
}

TEST_F(PeerTest, VisitorWithALocalIdIsAnotherObjectAndNamesNothingHere) {
  const std::string names = fmt::format(
      "table {{ items {{ object {{ high: {0} low: {1} }} }} items {{ text: '{2}' }} "
      "keys {{ text: '{2}' }} values {{ integer: 7 }} }}",
      crown_.high, crown_.low, crown_.ToString());
  Manifest manifest = FromText<Manifest>(MemoOf(names));
  SetId(crown_, *manifest.mutable_things(0)->mutable_id());
  ASSERT_TRUE(peer_.Offer(Serialized(manifest)).value_or(proto::link::Verdict()).is_accepted());
  const std::string after = peer_.Dump();
  EXPECT_THAT(after, HasSubstr(R"("any":[null,""])"));
  EXPECT_THAT(after, HasSubstr(VisitorId(peer_.key, crown_).ToString()));
  EXPECT_THAT(after, HasSubstr(before_.substr(0, before_.find('\n'))));
}

TEST_F(PeerTest, NativeComesHomeOnceAndAsWhatItWas) {
  const auto [bag, offer] = SendBag();
  const std::string homecoming =
      "things { " + IdInText(bag) + " is_homebound: true prototype: 'crown' }";
  // It is put off while the bag is in escrow, and decided once that is settled.
  EXPECT_FALSE(peer_.Offer(Offering(homecoming)).has_value());
  Accept(offer);
  EXPECT_EQ(RefusalOf(homecoming), "the crown never left this realm");
  peer_.In("a", [&, id = bag](Dungeon& here) { EXPECT_EQ(here.Find(id).prototype(), "bag"); });
  Accept(offer);
  EXPECT_EQ(peer_.Describe().sent(), 1);
  EXPECT_EQ(peer_.Describe().abroad(), 0);
}

TEST_F(PeerTest, OwnTicketCannotBeOfferedBack) {
  const auto [bag, offer] = SendBag();
  EXPECT_FALSE(peer_.Offer(Offering(kCoin), offer.ticket()).has_value());
  EXPECT_THAT(peer_.goodbye, HasSubstr("own tickets"));
  EXPECT_EQ(peer_.Describe().escrow(), 1);
}

TEST_F(PeerTest, EscrowOutlastsSilenceAndComesBackOnlyWithAWriteOff) {
  const auto [bag, offer] = SendBag();
  peer_.sea.executor().RunFor(std::chrono::minutes(10));
  EXPECT_THAT(peer_.Describe().reason(), HasSubstr("nothing has been heard"));
  peer_.In("a", [id = bag](Dungeon& here) { EXPECT_FALSE(here.Find(id)); });
  ASSERT_TRUE(peer_.Change(proto::admin::LinkRequest::WRITE_OFF).ok());
  peer_.In("a", [id = bag](Dungeon& here) { EXPECT_TRUE(here.Find(id)); });
  peer_.Connect();
  EXPECT_THAT(peer_.goodbye, HasSubstr("written this link off"));
}

TEST_F(PeerTest, ForgedLedgerTakesNothingWithoutConsentAndNoMoreThanThatCovers) {
  const auto page_taking = [](ObjectId id, char ticket, int remaining) {
    Frame frame;
    proto::link::Page::Entry& entry = *frame.mutable_page()->add_entries();
    entry.mutable_verdict()->set_ticket(std::string(16, ticket));
    entry.mutable_verdict()->set_is_accepted(true);
    entry.set_is_inward(true);
    entry.set_manifest(Offering("things { " + IdInText(id) + " }"));
    frame.mutable_page()->set_remaining(remaining);
    return frame;
  };
  ASSERT_TRUE(peer_.sea.Boot(peer_.home).ok());
  peer_.Connect(/*agrees=*/false);
  peer_.Send(page_taking({0, 1}, 'x', 1));
  EXPECT_EQ(peer_.Describe().state(), "restored");
  ASSERT_TRUE(peer_.Change(proto::admin::LinkRequest::REPLAY).ok());
  peer_.Send(page_taking({0, 2}, 'y', 1));
  peer_.Send(page_taking(crown_, 'z', 0));
  EXPECT_EQ(peer_.Describe().state(), "restored");
  EXPECT_EQ(peer_.Dump(), before_);

  ASSERT_TRUE(peer_.Change(proto::admin::LinkRequest::REPLAY).ok());
  EXPECT_THAT(peer_.Dump(), Not(HasSubstr(crown_.ToString())));
}

TEST_F(PeerTest, TimersAreClamped) {
  ASSERT_EQ(
      RefusalOf(ThingWith(
          "rat",
          "properties { name: 'Wander' timers { delay_us: -9000000000000000000 period_us: 1 } "
          "timers { name: 'far' delay_us: 9000000000000000000 period_us: -1 } }")),
      "accepted");
  const auto turns = [&] {
    uint64_t count = 0;
    RunIn(peer_.sea, peer_.home, "a",
          [&](Dungeon& here) { count = DungeonCore::Of(here).activations; });
    return count;
  };
  const uint64_t before = turns();
  peer_.sea.executor().RunFor(std::chrono::seconds(1));
  EXPECT_THAT(turns() - before, testing::AllOf(testing::Ge(9), testing::Le(12)));
}

TEST(PeerLimitsTest, VisitorsAreCountedUntilTheyAreDestroyed) {
  MockPeer peer([](proto::LinkTerms& terms) { terms.set_visitors(2); });
  peer.Connect();
  const auto is_admitted = [&](int id) {
    return peer.Offer(Offering(fmt::format("things {{ id {{ low: {} }} prototype: 'bag' }}", id)))
        .value_or(proto::link::Verdict())
        .is_accepted();
  };
  EXPECT_TRUE(is_admitted(1) && is_admitted(2));
  EXPECT_FALSE(is_admitted(3));
  EXPECT_THAT(peer.Describe().last_trouble(), HasSubstr("no room for more visitors"));
  peer.In("a", [&](Dungeon& here) { here.Find(VisitorId(peer.key, {0, 1})).Remove(); });
  peer.sea.executor().RunFor(std::chrono::seconds(2));
  EXPECT_TRUE(is_admitted(3));
}

TEST(PeerLimitsTest, OffersWaitForTheirTurnAndAFloodClosesTheLink) {
  MockPeer peer([](proto::LinkTerms& terms) { terms.set_per_second(2); });
  peer.Connect();
  const auto offers = [](size_t from, size_t count) {
    std::vector<std::string> frames;
    for (size_t i = from; i < from + count; ++i) {
      Frame frame;
      frame.mutable_offer()->set_ticket(fmt::format("{:016}", i));
      frame.mutable_offer()->set_manifest(
          Offering(fmt::format("things {{ id {{ low: {} }} prototype: 'bag' }}", i)));
      frames.push_back(Serialized(frame));
    }
    return frames;
  };
  peer.Send(offers(1, 6));
  EXPECT_EQ(peer.Describe().received(), 2);
  peer.sea.executor().RunFor(std::chrono::seconds(2));
  EXPECT_EQ(peer.Describe().received(), 6);
  peer.Send(offers(10, limits::kMaxUnansweredOffers + 1));
  EXPECT_THAT(peer.goodbye, HasSubstr("limit of 32 unanswered"));
  EXPECT_EQ(peer.Describe().received(), 6);
}

}  // namespace
}  // namespace realmkeep::links
