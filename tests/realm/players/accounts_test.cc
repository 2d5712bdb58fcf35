#include "dungeon/kit/health.h"
#include "proto/fields.h"
#include "realm/control/registrar.h"
#include "realm/trial/couriers.h"
#include "tests/realm/players/lobby_test.h"

namespace realmkeep::players {
namespace {

using std::chrono::days;
using std::chrono::seconds;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class AccountsTest : public LobbyTest {
 protected:
  using LobbyTest::LobbyTest;

  const Account& Ann() const { return *lobby_->accounts().Find("Ann"); }
  std::string IssueToken() { return lobby_->authenticator().tokens().Issue(Ann()); }
  absl::Status Present(const std::string& token, const std::string& name = "Ann") {
    return Admit({.name = name, .token = token});
  }

  std::vector<ObjectId> SavedIds() {
    EXPECT_THAT(realm_.Save(), IsOk());
    return trial::SavedIds(SavedRealm::Open(*store_).value()).value();
  }

  void With(ObjectId id, const std::function<void(GameObject)>& task) {
    ASSERT_THAT(realm_.In("a", [&](Dungeon& dungeon) { task(dungeon.Find(id)); }), IsOk());
  }

  absl::Status Edit(ObjectId parked, const proto::AdminVerb& verb) {
    proto::Input input;
    SetId(parked, *input.mutable_about());
    *input.mutable_admin_verb() = verb;
    return realm_.Await([&](Realm::Done done) {
      Registrar::Request(realm_->state, std::move(done),
                         [&](Registrar& registrar, const Done& done) {
                           return registrar.entrance().Edit(
                               input, {"a"}, [done](const auto& result) { done(result.status()); });
                         });
    });
  }

  static proto::AdminVerb SpawnCoin() {
    proto::AdminVerb verb;
    verb.mutable_spawn()->set_prototype("coin");
    verb.mutable_spawn()->set_count(1);
    return verb;
  }
};

TEST_F(AccountsTest, APlayerChangesItsPasswordAndPlaysOn) {
  const Player ann = Join("Ann");
  const std::string token = IssueToken();
  EXPECT_THAT(
      Type(ann, {"password Secret Better one", "password secret short", "password",
                 "password secret Better one", "say hi"}),
      ElementsAre("That is not your password.", HasSubstr("A password needs"),
                  HasSubstr("password OLD NEW"), "Your password has been changed.", "You say: hi"));
  // The answer came only once the change was durable.
  Boot();
  EXPECT_THAT(Admit({"Ann", "secret"}), Says("wrong"));
  EXPECT_THAT(Present(token), Says("log in again"));
  EXPECT_THAT(Admit({"Ann", "Better one"}), IsOk());
}

TEST_F(AccountsTest, OneWhoFindsAnOpenLoginCannotGuessThePasswordThere) {
  const Player ann = Join("Ann");
  for (int i = 0; i < 10; ++i) Send(ann, "password guess another");
  EXPECT_THAT(Type(ann, {"password secret another"}).back(), HasSubstr("too many"));
}

TEST_F(AccountsTest, AChangeOfPasswordSendsAwayOneWhoLoggedInMeanwhile) {
  const Player ann = Join("Ann");
  stalls_.Stall("passwords", realm_.clock().Now() + seconds(2));
  Type(ann, {"password secret another"});
  const Player thief = Connect("Ann");
  RunFor(seconds(3));
  EXPECT_THAT(thief->dismissal, HasSubstr("password has been changed"));
}

TEST_F(AccountsTest, ATokenOutlastsARestartAndNeedsNoHash) {
  Join("Ann");
  Join("Bob");
  const std::string token = IssueToken();
  EXPECT_THAT(Ann().SerializeAsString(), Not(HasSubstr(token)));
  Restart();
  stalls_.Stall("passwords", kNever);
  for (size_t i = 0; i < limits::kMaxWaitingLogins; ++i)
    lobby_->authenticator().Admit({"Bob", "secret"}, [](const auto&) {});
  EXPECT_TRUE(absl::IsUnavailable(Admit({"Ann", "secret"})));
  EXPECT_THAT(Present(token), IsOk());
  EXPECT_THAT(Present(token, "Bob"), Says("log in again"));
  EXPECT_THAT(Present(token + "x"), Says("log in again"));
}

TEST_F(AccountsTest, ATokenLastsWhileItIsUsed) {
  Leave(Join("Ann"));
  RunFor();
  const std::string used = IssueToken(), unused = IssueToken();
  RunFor(days(20));
  EXPECT_THAT(Present(used), IsOk());
  RunFor(days(20));
  EXPECT_THAT(Present(used), IsOk());
  EXPECT_THAT(Present(unused), Says("log in again"));
}

TEST_F(AccountsTest, TheLeastRecentlyUsedTokenMakesRoom) {
  Join("Ann");
  const std::string first = IssueToken(), second = IssueToken();
  ASSERT_THAT(Present(first), IsOk());
  for (size_t more = 2; more <= limits::kMaxTokens; ++more) IssueToken();
  EXPECT_THAT(Present(first), IsOk());
  EXPECT_THAT(Present(second), Says("log in again"));
}

TEST_F(AccountsTest, LoggingOutEverywhereVoidsTokensAndABanOutranksThem) {
  const Player ann = Join("Ann");
  const std::string voided = IssueToken();
  Type(ann, {"account logout"});
  EXPECT_EQ(ann->dismissal, "You have been logged out everywhere.");
  EXPECT_THAT(Present(voided), Says("log in again"));

  const std::string token = IssueToken();
  Account banned = Ann();
  banned.set_banned(true);
  lobby_->Change(banned);
  EXPECT_THAT(Present(token), Says("banned"));
}

TEST_F(AccountsTest, OnlyTheLatestLoginMayResumeWhileOneIsPlaying) {
  ASSERT_THAT(Admit({"Ann", "secret", true}), IsOk());
  const uint64_t earlier = lobby_->NumberLogin(Ann()).value();
  const Player newer = Join("Ann");
  EXPECT_THAT(lobby_->NumberLogin(Ann(), earlier).status(), Says("another login"));
  const uint64_t later = lobby_->NumberLogin(Ann()).value();
  EXPECT_EQ(lobby_->NumberLogin(Ann(), later).value(), later);
  Leave(newer);
  EXPECT_EQ(lobby_->NumberLogin(Ann(), earlier).value(), earlier);
  Restart();
  RunFor();
  EXPECT_GT(lobby_->NumberLogin(Ann()).value(), later);
}

TEST_F(AccountsTest, DeletingAnAccountDestroysItsCharacterReturnsItsParcelsAndFreesItsName) {
  const Player bob = Join("Bob");
  const std::vector<ObjectId> before = SavedIds();
  const Player ann = Join("Ann");
  const ObjectId character = CharacterOf(Ann());
  EXPECT_THAT(Type(ann, {"account delete guess"}), ElementsAre("That is not your password."));
  Leave(ann);
  RunFor();
  With(CharacterOf(*bob->account),
       [&](GameObject sender) { EXPECT_THAT(sender.children()[0].Deliver(character), IsOk()); });
  RunFor();
  ASSERT_THAT(Type(bob, {"i"}), ElementsAre(Not(HasSubstr("bag"))));

  ASSERT_THAT(realm_.Await([&](const Done& done) { lobby_->Erase(Ann(), done); }), IsOk());
  RunFor();
  EXPECT_THAT(Type(bob, {"i"}), ElementsAre(HasSubstr("bag")));
  EXPECT_EQ(SavedIds(), before);
  EXPECT_EQ(realm_->node.telemetry.objects, std::ssize(before));
  EXPECT_FALSE(realm_->state.directory->FindAccount("Ann"));
  EXPECT_NE(CharacterOf(*Join("Ann")->account), character);
}

TEST_F(AccountsTest, ACrashAtAnyStepOfADeletionLeavesBothOrNeither) {
  const std::vector<ObjectId> before = SavedIds();
  int finished_after_boot = 0;
  for (int turns = 0; turns < 60; ++turns) {
    const Player ann = Join("Ann");
    ASSERT_THAT(realm_.Save(), IsOk());
    lobby_->Erase(*ann->account);
    for (int turn = 0; turn < turns; ++turn)
      realm_.executor().Step(realm_.clock().Now() + seconds(1));
    Boot();
    const Account* const saved = lobby_->accounts().Find("Ann");
    const bool survives = saved != nullptr && !saved->is_erased();
    finished_after_boot += saved != nullptr && !survives ? 1 : 0;
    RunFor();
    ASSERT_EQ(lobby_->accounts().Find("Ann") != nullptr, survives) << turns;
    ASSERT_EQ(SavedIds().size(), before.size() + (survives ? 3 : 0)) << turns;
  }
  EXPECT_GT(finished_after_boot, 0);
  EXPECT_EQ(lobby_->accounts().Find("Ann"), nullptr);
}

TEST_F(AccountsTest, APlayerDeletesItsOwnAccount) {
  const Player ann = Join("Ann");
  Type(ann, {"e", "e", "account delete secret"});
  EXPECT_EQ(ann->dismissal, "Your account has been deleted.");
  EXPECT_THAT(SavedCharacters(), IsEmpty());
  EXPECT_THAT(Admit({"Ann", "secret"}), Says("wrong"));
}

TEST_F(AccountsTest, AParkedCharacterIsEditedAndStaysParkedWhereItWas) {
  Type(Join("Ann"), {"e", "e", "e", "quit"});
  const ObjectId character = CharacterOf(Ann());
  ASSERT_THAT(Edit(character, SpawnCoin()), IsOk());
  EXPECT_THAT(SavedCharacters(), ElementsAre(""));

  ASSERT_THAT(Stop("b"), IsOk());
  EXPECT_THAT(Edit(character, SpawnCoin()), Says("b is stopped"));
  realm_->Start("b", nullptr);
  RunFor();
  const Player again = Join("Ann");
  EXPECT_EQ(again->place, "[b 1,0]");
  EXPECT_THAT(Type(again, {"i"}), ElementsAre("You carry:\n  bag\n    coin\n  coin"));
}

// A character has health, and is destroyed on arriving at `deadly`.
class Lives : public AccountsTest {
 protected:
  Lives() : AccountsTest(0, Game(this)) { settings_.players->linger = seconds(3); }

  static trial::Game Game(Lives* test) {
    trial::Game game = SmallGame();
    const auto burn = [test](const PropertyRef& self, const Arrived& arrival) {
      if (arrival.traveller != self.object()) return;
      ++test->arrivals_;
      if (test->is_deadly_) self.object().Remove();
    };
    game.properties.Add({.name = "Mortal", .handlers = {trial::On<Arrived>(0, burn)}});
    game.author = [small = game.author](trial::Content& content) {
      small(content);
      content.Define("mortal", {content.With(proto::Health()), {content.types.Find("Mortal")}});
    };
    return game;
  }

  void SetUp() override {
    settings_.players->prototype = "mortal";
    Boot();
  }

  void Strike(const Player& victim, const Player& attacker, int damage) {
    With(CharacterOf(*victim->account), [&](GameObject struck) {
      struck.Tell(fmt::format("Ouch: {}.", damage));
      kit::Damage(struck, damage, struck.dungeon().Find(CharacterOf(*attacker->account)))
          .IgnoreError();
    });
  }

  bool IsInPlay(const Player& player) {
    return realm_->state.directory->EntryOf(CharacterOf(*player->account)) != kParked;
  }

  bool is_deadly_ = false;
  int arrivals_ = 0;
};

TEST_F(Lives, OneWhoLeavesInPeaceIsParkedAtOnce) {
  const Player ann = Join("Ann");
  Leave(ann);
  RunFor(Milliseconds(50));
  EXPECT_FALSE(IsInPlay(ann));
  EXPECT_THAT(Join("Ann")->told, IsEmpty());
}

TEST_F(Lives, OneWhoLeavesAFightLingersForTheSetTimeAtMostAndIsToldWhatHappened) {
  const Player ann = Join("Ann"), bob = Join("Bob");
  Strike(ann, bob, 1);
  Type(ann, {"quit"});
  Strike(ann, bob, 2);
  RunFor(Milliseconds(1900));
  EXPECT_TRUE(IsInPlay(ann));
  RunFor(Milliseconds(200));
  EXPECT_FALSE(IsInPlay(ann));
  EXPECT_THAT(Join("Ann")->told,
              testing::IsSupersetOf<testing::Matcher<std::string>>(
                  {"While you were away:", HasSubstr("left in a fight"), "  Ouch: 2."}));
}

TEST_F(Lives, OneWhoDiesWhileLingeringIsNotRemadeUntilItsPlayerIsBack) {
  const Player ann = Join("Ann"), bob = Join("Bob");
  Strike(ann, bob, 1);
  Leave(ann);
  RunFor();
  Strike(ann, bob, 50);
  RunFor(seconds(5));
  EXPECT_THAT(SavedCharacters(), ElementsAre("a"));
  EXPECT_THAT(Join("Ann")->told, Contains(HasSubstr("You begin anew")));
}

TEST_F(Lives, APlayerWhoComesBackWhileItsCharacterLingersPlaysOn) {
  const Player ann = Join("Ann"), bob = Join("Bob");
  Strike(ann, bob, 1);
  Leave(ann);
  RunFor();
  const Player again = Join("Ann");
  RunFor(seconds(5));
  EXPECT_THAT(Type(again, {"say here"}), ElementsAre("You say: here"));
  EXPECT_EQ(arrivals_, 2);
}

TEST_F(Lives, ADeadlyStartEndsTheLoginAndLoggingInAgainGainsLittle) {
  is_deadly_ = true;
  EXPECT_THAT(Join("Ann")->dismissal, HasSubstr("keeps dying"));
  EXPECT_EQ(arrivals_, limits::kMaxShortLives);
  for (int second = 0; second < 25; ++second) Join("Ann");
  EXPECT_EQ(arrivals_, limits::kMaxShortLives + 2);

  is_deadly_ = false;
  const Player ann = Join("Ann");
  RunFor(Milliseconds(limits::kShortLifeMs));
  EXPECT_THAT(Type(ann, {"say alive"}), ElementsAre("You say: alive"));
}

}  // namespace

}  // namespace realmkeep::players
