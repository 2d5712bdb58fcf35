#include "tests/realm/players/lobby_test.h"

#include <fmt/format.h>

#include "dungeon/objects/character.h"
#include "realm/report/dump.h"
#include "realm/trial/couriers.h"

namespace realmkeep::players {
namespace {

using std::chrono::seconds;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST_F(LobbyTest, AnAbsentCharacterLeavesPlayAndComesBackWhereItWasWithItsThings) {
  const Player first = Join("Ann");
  EXPECT_EQ(first->place, "[a 0,0]");
  Type(first, {"take coin", "e", "e", "e", "quit"});
  EXPECT_EQ(first->dismissal, "Goodbye.");
  EXPECT_THAT(SavedCharacters(), ElementsAre(""));

  Restart();
  const Player again = Join("ann");
  EXPECT_EQ(again->place, "[b 1,0]");
  EXPECT_THAT(Type(again, {"i"}), ElementsAre("You carry:\n  bag\n    coin\n  coin"));
}

TEST_F(LobbyTest, ACharacterThatACrashLeftInPlayIsParked) {
  Join("Ann");
  EXPECT_THAT(SavedCharacters(), ElementsAre("a"));
  Boot();
  RunFor();
  EXPECT_THAT(SavedCharacters(), ElementsAre(""));
}

TEST_F(LobbyTest, ASecondLoginTakesTheCharacterOver) {
  const Player first = Join("Ann"), second = Join("Ann");
  EXPECT_THAT(first->dismissal, HasSubstr("taken over"));
  EXPECT_THAT(Type(first, {"say hello"}), IsEmpty());
  Leave(first);
  EXPECT_THAT(Type(second, {"say hello"}), ElementsAre("You say: hello"));
  EXPECT_THAT(SavedCharacters(), ElementsAre("a"));
}

TEST_F(LobbyTest, APlayerWhoseDungeonStopsIsTakenToTheStart) {
  const Player ann = Join("Ann");
  Type(ann, {"e", "e"});
  ASSERT_THAT(Stop("b"), IsOk());
  ASSERT_THAT(
      realm_.Await([&](Realm::Done done) { realm_->Delete("b", /*force=*/true, std::move(done)); }),
      IsOk());
  RunFor();
  EXPECT_EQ(ann->place, "[a 0,0]");

  ASSERT_THAT(Stop("a"), IsOk());
  RunFor();
  EXPECT_THAT(ann->dismissal, HasSubstr("a is stopped"));
  EXPECT_THAT(Join("Bob")->dismissal, HasSubstr("a is not running"));
  EXPECT_THAT(SavedCharacters(), ElementsAre(""));
}

TEST_F(LobbyTest, ADestroyedCharacterIsMadeAnewWithItsId) {
  const Player ann = Join("Ann");
  Type(ann, {"e"});
  ASSERT_THAT(
      realm_.In("a", [&](Dungeon& dungeon) { dungeon.Find(CharacterOf(*ann->account)).Remove(); }),
      IsOk());
  EXPECT_THAT(Type(ann, {"say back"}), ElementsAre(HasSubstr("You begin anew"), "You say: back"));
  EXPECT_EQ(ann->place, "[a 0,0]");
  EXPECT_THAT(SavedCharacters(), ElementsAre("a"));
}

TEST_F(LobbyTest, OneWhoIsCarriedFollowsItsHolderButDoesNotLeavePlayWithIt) {
  const Player ann = Join("Ann"), bob = Join("Bob");
  ASSERT_THAT(realm_.In("a",
                        [&](Dungeon& dungeon) {
                          dungeon.Find(CharacterOf(*bob->account))
                              .Move(Place::Inside(dungeon.Find(CharacterOf(*ann->account))));
                        }),
              IsOk());
  Type(ann, {"e", "e", "quit"});
  EXPECT_EQ(bob->place, "[b 0,0]");
  EXPECT_THAT(SavedCharacters(), ElementsAre("b", ""));
}

TEST_F(LobbyTest, PlayersWhisperAndFormPartiesAcrossDungeons) {
  const Player ann = Join("Ann"), bob = Join("Bob");
  Type(bob, {"e", "e"});
  EXPECT_THAT(Type(ann, {"who", "whisper nobody hi"}),
              ElementsAre("Playing (2): Ann, Bob.", "Nobody is called \"nobody\"."));
  Type(ann, {"whisper BOB psst \x1b[2J", "party invite bob"});
  EXPECT_THAT(bob->told, Contains("Ann whispers: psst \\x1b[2J"));
  Type(bob, {"party join"});
  EXPECT_EQ(ann->told.back(), "Bob joins the party.");
  EXPECT_THAT(Type(bob, {"party"}), ElementsAre("Your party:\n  Ann (leader)\n  Bob"));
  Type(bob, {"party leave"});
  EXPECT_EQ(ann->told.back(), "Bob leaves the party.");
}

TEST_F(LobbyTest, StepsAndCommandsAreHeldToTheirPace) {
  const Player ann = Join("Ann");
  for (int i = 0; i < 100; ++i) Send(ann, i % 2 == 0 ? "e" : "w");
  RunFor(Milliseconds(1050));
  EXPECT_EQ(lobby_->WaitingCommands(*ann->account), 100 - 12);
  RunFor(seconds(20));
  for (int i = 0; i < 100; ++i) Send(ann, "i");
  RunFor(Milliseconds(1025));
  EXPECT_EQ(lobby_->WaitingCommands(*ann->account), 100 - 40);
}

TEST_F(LobbyTest, OnlyAnAdminCanBan) {
  const Player ann = Join("Ann"), bob = Join("Bob");
  EXPECT_THAT(Type(ann, {"ban bob"}), ElementsAre(HasSubstr("There is no command")));
  Account admin = *ann->account;
  admin.set_role(Account::ADMIN);
  lobby_->Change(admin);
  EXPECT_THAT(Type(ann, {"ban bob"}), ElementsAre("You ban Bob for good."));
  EXPECT_EQ(bob->dismissal, "This account is banned.");
  Restart();
  EXPECT_THAT(Admit({"Bob", "secret"}), Says("banned"));
}

TEST_F(LobbyTest, AnAccountNeedsASoundFreeNameAndKeepsOnlyAHash) {
  EXPECT_THAT(Admit({"Ann", "short", true}), Says("a password needs"));
  for (const char* name : {"", "9lives", "a b", "Ånn", "x\x1b", "a234567890123456789012345"}) {
    EXPECT_THAT(Admit({name, "secret", true}), Says("a name begins"));
  }
  EXPECT_THAT(Admit({"Ann", "secret", true}), IsOk());
  Boot();
  EXPECT_THAT(Admit({"ANN", "another", true}), Says("is taken"));
  EXPECT_THAT(Admit({"ANN", "secret"}), IsOk());
  EXPECT_THAT(lobby_->accounts().Find("ann")->password_hash(), testing::StartsWith("$argon2id$"));
}

TEST_F(LobbyTest, OfTwoWhoCreateOneNameAtOnceOneGetsIt) {
  std::vector<bool> verdicts;
  for (const char* name : {"Ann", "ann"}) {
    lobby_->authenticator().Admit({name, "secret", true},
                                  [&](const auto& verdict) { verdicts.push_back(verdict.ok()); });
  }
  RunFor();
  EXPECT_THAT(verdicts, testing::UnorderedElementsAre(true, false));
}

TEST_F(LobbyTest, GuessingIsSlowedWithoutLockingTheOwnerOut) {
  ASSERT_THAT(Admit({"Ann", "secret", true, "home"}), IsOk());
  for (int i = 0; i < 10; ++i) EXPECT_THAT(Admit({"Ann", "guess", false, "thief"}), Says("wrong"));
  EXPECT_THAT(Admit({"Bob", "guess", false, "thief"}), Says("too many"));
  EXPECT_THAT(Admit({"Ann", "secret", false, "accomplice"}), Says("too many"));
  for (int i = 0; i < 20; ++i) EXPECT_THAT(Admit({"Ann", "secret", false, "home"}), IsOk());
  RunFor(seconds(61));
  EXPECT_THAT(Admit({"Ann", "secret", false, "holiday"}), IsOk());
}

TEST_F(LobbyTest, ACharacterThatWasParkedInsideAVehicleComesOutOfItToPlay) {
  const Player ann = Join("Ann");
  const ObjectId character = CharacterOf(*ann->account);
  ObjectId cart;
  // The realm dies before the lobby hears of it.
  stalls_.Stall("lobby", kNever);
  ASSERT_THAT(realm_.In("a",
                        [&](Dungeon& dungeon) {
                          const GameObject vehicle = dungeon.Spawn("bag", Position{1, 0}).value();
                          cart = vehicle.id();
                          dungeon.Find(character).Move(Place::Inside(vehicle));
                          dungeon.Spawn("bag", Place::Inside(vehicle)).IgnoreError();
                          vehicle.Park();
                        }),
              IsOk());
  RunFor();
  EXPECT_THAT(SavedCharacters(), ElementsAre(""));
  const auto saved_ids = [&] { return trial::SavedIds(SavedRealm::Open(*store_).value()).value(); };
  const std::vector<ObjectId> before = saved_ids();
  stalls_.Clear();
  Boot();

  const Player again = Join("Ann");
  EXPECT_EQ(again->place, "[a 1,0]");
  EXPECT_THAT(Type(again, {"inventory"}), ElementsAre(HasSubstr("bag")));
  EXPECT_THAT(SavedCharacters(), ElementsAre("a"));
  EXPECT_EQ(saved_ids(), before);
  ASSERT_THAT(realm_.Await([&](auto done) { realm_->Unpark(cart, {"b"}, std::move(done)); }),
              IsOk());
  ASSERT_THAT(realm_.In("b",
                        [&](Dungeon& dungeon) {
                          const std::vector<GameObject> load = dungeon.Find(cart).children();
                          ASSERT_EQ(load.size(), 2);
                          EXPECT_EQ(load[1].children().size(), 1);
                        }),
              IsOk());
}

TEST_F(LobbyTest, ManyMayLogInAtOnceButManyGuessesAtOnceGainNothing) {
  ASSERT_THAT(Admit({"Ann", "secret", true, "home"}), IsOk());
  int admitted = 0;
  const auto count = [&](const auto& verdict) { admitted += verdict.ok() ? 1 : 0; };
  for (int i = 0; i < 30; ++i)
    lobby_->authenticator().Admit({"Ann", "secret", false, "school"}, count);
  for (int i = 0; i < 30; ++i)
    lobby_->authenticator().Admit({"Ann", i < 10 ? "guess" : "secret", false, "thief"}, count);
  RunFor();
  EXPECT_EQ(admitted, 30);
}

TEST_F(LobbyTest, AGiftNamesBothPlayers) {
  const Player ann = Join("ann"), bob = Join("bob");
  EXPECT_THAT(Type(ann, {"give coin to bob"}), ElementsAre("You give the coin to bob."));
  EXPECT_THAT(bob->told, ElementsAre("Ann gives you the coin."));
  EXPECT_THAT(Type(ann, {"take coin from bob"}), ElementsAre("You find no \"coin\" in bob."));
}

TEST_F(LobbyTest, OneAddressCanMakeOnlySoManyAccounts) {
  for (int i = 0; i < 10; ++i)
    EXPECT_THAT(Admit({fmt::format("a{}", i), "secret", true, "here"}), IsOk());
  EXPECT_THAT(Admit({"more", "secret", true, "here"}), Says("too many accounts"));
  EXPECT_THAT(Admit({"more", "secret", true, "there"}), IsOk());
}

TEST_F(LobbyTest, ATicketWorksOnceAndNotLateOrAfterABan) {
  Account ann = *Join("Ann")->account;
  Authenticator& authenticator = lobby_->authenticator();
  const auto issue = [&] { return authenticator.IssueTicket(*lobby_->accounts().Find("Ann")); };
  const std::string once = issue();
  EXPECT_THAT(authenticator.Redeem(once, "192.0.2.1").status(), IsOk());
  EXPECT_FALSE(authenticator.Redeem(once, "192.0.2.1").ok());

  const std::string late = issue();
  RunFor(Milliseconds(limits::kTicketLifeMs));
  EXPECT_FALSE(authenticator.Redeem(late, "192.0.2.1").ok());

  const std::string voided = issue();
  ann.set_banned(true);
  lobby_->Change(ann);
  EXPECT_FALSE(authenticator.Redeem(voided, "192.0.2.1").ok());
}

// Players run through portals and count aloud, while all else that can happen does.
class Turmoil : public LobbyTest, public testing::WithParamInterface<int> {
 protected:
  static constexpr int kPlayers = 4;

  Turmoil() : LobbyTest(GetParam()), random_(GetParam()) {
    settings_.players->step = {};
    settings_.limits.commands_per_second = 100'000;
  }

  void Reconnect(int who) {
    CheckCount(who, /*is_complete=*/false);
    players_[who] = Connect(fmt::format("p{}", who));
    counted_[who] = 0;
  }

  void CheckCount(int who, bool is_complete) {
    if (players_[who] == nullptr) return;
    int heard = 0;
    // One that was under way for an earlier client may be heard by this one.
    const std::string own = fmt::format("You say: {} ", fmt::ptr(players_[who].get()));
    for (const std::string& line : players_[who]->told) {
      if (!line.starts_with(own)) continue;
      ASSERT_EQ(line, own + std::to_string(++heard));
    }
    if (is_complete) {
      EXPECT_EQ(heard, counted_[who]);
    }
    earlier_.push_back(players_[who]);
  }

  void Disturb() {
    const int who = static_cast<int>(random_.Below(kPlayers));
    const std::string dungeon(1, "abc"[random_.Below(3)]);
    const uint64_t luck = random_.Below(100);
    if (luck < 70) {
      Send(players_[who], "e");
      Send(players_[who], fmt::format("say {} {}", fmt::ptr(players_[who].get()), ++counted_[who]));
    } else if (luck < 80) {
      if (luck < 75) Leave(players_[who]);
      RunFor(Duration(random_.Below(2) * random_.Below(3000)));
      Reconnect(who);
    } else if (luck < 88) {
      const char* strands[] = {"d:a", "d:b", "d:c", "registrar", "journal", "lobby"};
      stalls_.Stall(strands[random_.Below(std::size(strands))],
                    realm_.clock().Now() + Milliseconds(random_.Below(30)));
    } else if (luck < 91) {
      realm_->Stop(dungeon, nullptr);
    } else if (luck < 93 && dungeon != "a") {
      realm_->Delete(dungeon, /*force=*/true, nullptr);
    } else if (luck < 98) {
      Reopen(dungeon);
    } else {
      Boot();
      for (int each = 0; each < kPlayers; ++each) Reconnect(each);
    }
  }

  void Reopen(const std::string& dungeon) {
    realm_->Create(dungeon, "", nullptr);
    realm_->Start(dungeon, nullptr);
  }

  // Each character with all that it was made with, in whatever has been saved.
  void CheckSaved() {
    const SavedRealm saved = SavedRealm::Open(*store_).value();
    ASSERT_THAT(trial::SavedIds(saved).status(), IsOk());
    int whole = 0;
    ASSERT_THAT(VisitSaved(saved, std::nullopt,
                           [&](DungeonCore& core) {
                             for (const GameObject object : core.Objects()) {
                               if (IsCharacter(object.id()) &&
                                   core.tree.Subtree(core.Resolve(object)).size() == 3)
                                 ++whole;
                             }
                           }),
                IsOk());
    ASSERT_EQ(whole, kPlayers);
  }

  Random random_;
  Player players_[kPlayers];
  int counted_[kPlayers] = {};
  // Kept, so that no address comes twice.
  std::vector<Player> earlier_;
};

TEST_P(Turmoil, EachAccountKeepsOneCharacterAndNoCommandIsLostOrReordered) {
  Boot();
  for (int who = 0; who < kPlayers; ++who) Reconnect(who);
  RunFor();
  store_->after_write = [this] { CheckSaved(); };
  for (int i = 0; i < 300 && !HasFailure(); ++i) {
    Disturb();
    RunFor(Duration(random_.Below(2) * random_.Below(5000)));
  }
  RunFor();
  for (const char* dungeon : {"a", "b", "c"}) Reopen(dungeon);
  RunFor(seconds(10));
  for (int who = 0; who < kPlayers; ++who) {
    CheckCount(who, /*is_complete=*/players_[who]->dismissal.empty());
    Leave(players_[who]);
  }
  RunFor();
  EXPECT_THAT(SavedCharacters(), ElementsAre("", "", "", ""));
}

INSTANTIATE_TEST_SUITE_P(Seeds, Turmoil, testing::Range(0, 20));

}  // namespace
}  // namespace realmkeep::players
