#include "realm/control/account_book.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>

#include "proto/serialized.h"

namespace realmkeep {
namespace {

// Each change is made by a lobby that knows the account only as it was at first.
class MergeTest : public testing::Test {
 protected:
  MergeTest() {
    known_.set_name("Ann");
    known_.set_character_low(7);
    known_.set_password_hash("old");
    known_.add_tokens()->set_hash("laptop");
    saved_ = RecordOf(known_);
  }

  static proto::Record RecordOf(const proto::Account& account) {
    proto::Record record;
    record.set_kind(proto::Record::ACCOUNT);
    record.set_key("ann");
    record.set_value(Serialized(account));
    return record;
  }

  proto::Account Change(const std::function<void(proto::Account&)>& edit) {
    proto::Account account = known_;
    edit(account);
    RecordChange change;
    change.set_before(Serialized(known_));
    *change.mutable_after() = RecordOf(account);
    saved_ = Merge(saved_, change);
    account.ParseFromString(saved_.value());
    return account;
  }

  proto::Account LogIn(uint32_t node) {
    return Change([node](proto::Account& account) {
      proto::Account::Login& login = *account.mutable_login();
      login.set_number(login.number() + 1);
      login.set_node(node);
      login.set_is_playing(true);
    });
  }

  proto::Account known_;
  proto::Record saved_;
};

TEST_F(MergeTest, TwoLobbiesUndoNothingOfEachOthers) {
  Change([](proto::Account& account) { account.set_banned(true); });
  Change([](proto::Account& account) { account.add_ignored("bob"); });
  const proto::Account merged = Change([](proto::Account& account) { account.add_ignored("cy"); });
  EXPECT_TRUE(merged.banned());
  EXPECT_THAT(merged.ignored(), testing::ElementsAre("bob", "cy"));
}

TEST_F(MergeTest, NoTokenOutlivesANewPassword) {
  Change([](proto::Account& account) {
    account.set_password_hash("new");
    account.clear_tokens();
  });
  const proto::Account merged = Change([](proto::Account& account) {
    account.mutable_tokens(0)->set_used_ms(5);
    account.add_tokens()->set_hash("thief");
  });
  EXPECT_EQ(merged.password_hash(), "new");
  EXPECT_THAT(merged.tokens(), testing::IsEmpty());
}

TEST_F(MergeTest, NoTokenOutlivesARevocationThatDidNotKnowOfIt) {
  Change([](proto::Account& account) { account.add_tokens()->set_hash("just before"); });
  Change([](proto::Account& account) {
    account.set_revocations(1);
    account.clear_tokens();
  });
  const proto::Account merged =
      Change([](proto::Account& account) { account.add_tokens()->set_hash("just after"); });
  EXPECT_EQ(merged.revocations(), 1);
  EXPECT_THAT(merged.tokens(), testing::IsEmpty());
}

TEST_F(MergeTest, RenewalDoesNotBringBackARevokedToken) {
  Change([](proto::Account& account) { account.clear_tokens(); });
  const auto renew = [](proto::Account& account) { account.mutable_tokens(0)->set_used_ms(5); };
  EXPECT_THAT(Change(renew).tokens(), testing::IsEmpty());
}

TEST_F(MergeTest, LoginsOnTwoNodesGetTwoNumbersAndTheFirstCannotEndTheSecond) {
  const proto::Account first = LogIn(1);
  EXPECT_EQ(first.login().number(), 1);
  EXPECT_EQ(LogIn(2).login().number(), 2);

  known_ = first;
  const proto::Account merged =
      Change([](proto::Account& account) { account.mutable_login()->clear_is_playing(); });
  EXPECT_TRUE(merged.login().is_playing());
  EXPECT_EQ(merged.login().node(), 2);
}

TEST_F(MergeTest, NameGoesToWhoeverAskedFirst) {
  proto::Account rival = known_;
  rival.set_character_low(8);
  RecordChange creation;
  *creation.mutable_after() = RecordOf(rival);
  EXPECT_EQ(Merge(saved_, creation).value(), saved_.value());
  EXPECT_EQ(Merge({}, creation).value(), Serialized(rival));
}

TEST_F(MergeTest, LateChangeNeitherRevivesADeletedAccountNorTouchesItsNamesake) {
  const auto promote = [](proto::Account& account) { account.set_role(proto::Account::ADMIN); };
  saved_.clear_value();
  Change(promote);
  EXPECT_FALSE(saved_.has_value());

  proto::Account namesake = known_;
  namesake.set_character_low(8);
  saved_ = RecordOf(namesake);
  EXPECT_EQ(Change(promote).role(), proto::Account::PLAYER);
}

}  // namespace
}  // namespace realmkeep
