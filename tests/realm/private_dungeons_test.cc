#include "tests/realm/small_realm.h"

namespace realmkeep {
namespace {

using std::chrono::seconds;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// `asker_` stands in "a". The file "vault" has a bag with the authored id kRelic, and a "lime"
// cancels every move away from its cell.
class PrivateDungeonsTest : public SmallRealm {
 protected:
  static constexpr ObjectId kRelic{1, 1};

  void SetUp() override {
    trial::Game& game = realm_.game();
    game.properties.Add(
        {.name = "Lime", .handlers = {{EventIdOf<Moving>(), 0, [](const PropertyRef&, const void*) {
                                         return Verdict::kCancel;
                                       }}}});
    game.author = [usual = game.author](trial::Content& content) {
      usual(content);
      content.Define("lime", {{.type = content.types.Find("Lime")}});
      content.Place("vault", {.prototype = "bag", .id = kRelic}, {});
    };
    SmallRealm::SetUp();
    asker_ = Spawn("a", "hero");
  }

  void AskFor(const std::string& name, const std::string& from = "b") {
    With(asker_, [&](GameObject asker) { EXPECT_THAT(asker.CreateDungeon(name, from), IsOk()); });
  }

  void AskToRetire(const std::string& name, const std::string& exit = "c") {
    With(asker_,
         [&](GameObject asker) { EXPECT_THAT(asker.RetireDungeon(name, {exit, {4, 2}}), IsOk()); });
  }

  std::vector<std::string> Answers() {
    RunFor(seconds(1));
    return std::exchange(heard_, {});
  }

  // Makes "den", and returns a hero from "b" who has gone there.
  ObjectId MakeDenWithVisitor() {
    AskFor("den");
    EXPECT_THAT(Answers(), ElementsAre("a created den"));
    const ObjectId visitor = Spawn("b", "hero");
    Send(visitor, "den");
    Settle();
    return visitor;
  }

  bool Exists(const std::string& name) { return realm_->state.roster.Find(name).ok(); }
  bool IsRetiring(const std::string& name) {
    return realm_->state.roster.Find(name)->record->has_exit();
  }

  ObjectId asker_;
};

TEST_F(PrivateDungeonsTest, IsBuiltFromItsFileAndStaysPrivateAcrossABoot) {
  AskFor("den");
  EXPECT_THAT(Answers(), ElementsAre("a created den"));
  ASSERT_THAT(realm_.Boot(), IsOk());
  EXPECT_TRUE(realm_->state.roster.Find("den")->record->is_private());
  EXPECT_FALSE(realm_->state.roster.Find("b")->record->is_private());
  In("den", [](Dungeon& den) { EXPECT_EQ(den.object_count(), 1); });
}

TEST_F(PrivateDungeonsTest, AskingAgainKeepsTheDungeonAndStartsIt) {
  const ObjectId visitor = MakeDenWithVisitor();
  ASSERT_THAT(Stop("den"), IsOk());
  AskFor("den");
  AskFor("den");
  EXPECT_THAT(Answers(), ElementsAre("a created den", "a created den"));
  EXPECT_EQ(DungeonOf(visitor), "den");
}

TEST_F(PrivateDungeonsTest, RefusalsSayWhy) {
  AskFor("den", "nowhere");
  AskFor("b");
  AskToRetire("b");
  AskToRetire("den");
  EXPECT_THAT(Answers(), ElementsAre(HasSubstr("no dungeon file"), HasSubstr("is not private"),
                                     HasSubstr("is not private"), HasSubstr("no dungeon")));
  EXPECT_TRUE(Exists("b"));
}

TEST_F(PrivateDungeonsTest, RequestIsHeardOnlyOnceItsCommitHasItsPlace) {
  stalls_.Stall("journal", realm_.clock().Now() + seconds(1));
  In("b", [](Dungeon& b) {
    for (int i = 0; i < 5000; ++i) ASSERT_THAT(b.Spawn("coin", Position{}), IsOk());
    ASSERT_THAT(b.ObjectsAt({}).at(0).Park().ToStatus(), IsOk());
  });
  ASSERT_FALSE(realm_->node.journal.has_room());
  AskFor("den");
  RunFor(Milliseconds(900));
  EXPECT_THAT(heard_, IsEmpty());
  EXPECT_THAT(Answers(), ElementsAre("a created den"));
}

TEST_F(PrivateDungeonsTest, UnansweredRequestsAreBounded) {
  With(asker_, [](GameObject asker) {
    for (size_t i = 0; i < limits::kMaxPrivateDungeons; ++i) {
      ASSERT_THAT(asker.CreateDungeon("den", "b"), IsOk());
    }
  });
  With(asker_,
       [](GameObject asker) { EXPECT_THAT(asker.CreateDungeon("den", "b"), Says("limit")); });
  EXPECT_EQ(Answers().size(), limits::kMaxPrivateDungeons);
  AskFor("den");
}

TEST_F(PrivateDungeonsTest, AnswerFollowsAnAskerWhoTravels) {
  stalls_.Stall("d:c", realm_.clock().Now() + Milliseconds(500));
  With(asker_, [](GameObject asker) {
    EXPECT_THAT(asker.CreateDungeon("den", "b"), IsOk());
    asker.Transfer({"c"});
  });
  EXPECT_THAT(Answers(), ElementsAre("c created den"));
}

TEST_F(PrivateDungeonsTest, RetiringSendsOutEveryVisitorWhateverHandlersSay) {
  const ObjectId visitor = MakeDenWithVisitor();
  const ObjectId hidden = Spawn("b", "coin");
  const ObjectId local = Spawn("den", "bag");
  const ObjectId loot = Spawn("den", "coin");
  With(hidden, [&](GameObject coin) { coin.Transfer({.dungeon = "den", .inside = local}); });
  With(loot, [&](GameObject coin) { coin.Move(Place::Inside(coin.dungeon().Find(visitor))); });
  Spawn("den", "lime");
  AskToRetire("den");
  EXPECT_THAT(Answers(), ElementsAre("a retired den"));
  EXPECT_FALSE(Exists("den"));
  ASSERT_EQ(DungeonOf(loot), "c");
  With(loot, [&](GameObject coin) { EXPECT_EQ(coin.parent().id(), visitor); });
  With(hidden, [](GameObject coin) { EXPECT_EQ(coin.position(), Position(4, 2)); });
  EXPECT_THAT(SavedIds(), Not(Contains(local)));
  EXPECT_EQ(realm_->node.telemetry.objects, SavedIds().size());
}

TEST_F(PrivateDungeonsTest, VisitorWhoSlipsInWhileItStopsIsSentOutToo) {
  MakeDenWithVisitor();
  const ObjectId late = Spawn("b", "hero");
  // The stop waits in its mailbox, so it still admits travellers.
  stalls_.Stall("d:den", realm_.clock().Now() + Milliseconds(500));
  AskToRetire("den");
  RunFor(Milliseconds(200));
  Send(late, "den");
  AskFor("den");
  EXPECT_THAT(Answers(), ElementsAre(HasSubstr("den is being retired"), "a retired den"));
  EXPECT_EQ(DungeonOf(late), "c");
}

TEST_F(PrivateDungeonsTest, StoppedDungeonIsStartedToLetItsVisitorsOut) {
  const ObjectId visitor = MakeDenWithVisitor();
  ASSERT_THAT(Stop("den"), IsOk());
  AskToRetire("den");
  EXPECT_THAT(Answers(), ElementsAre("a retired den"));
  EXPECT_EQ(DungeonOf(visitor), "c");
}

TEST_F(PrivateDungeonsTest, StaysAndPlaysOnIfItsExitAdmitsNobody) {
  const ObjectId visitor = MakeDenWithVisitor();
  stalls_.Stall("d:den", realm_.clock().Now() + Milliseconds(500));
  AskToRetire("den");
  Settle();
  ASSERT_THAT(Stop("c"), IsOk());
  EXPECT_THAT(Answers(), Contains(HasSubstr("a retired c admits nobody")));
  EXPECT_EQ(DungeonOf(visitor), "den");
  EXPECT_FALSE(IsRetiring("den"));
  AskToRetire("den");
  EXPECT_THAT(Answers(), ElementsAre(HasSubstr("its exit, c, is stopped")));
}

TEST_F(PrivateDungeonsTest, RetirementGoesOnAfterACrashAtAnyPoint) {
  for (int turns = 0; turns < 40; ++turns) {
    const ObjectId visitor = MakeDenWithVisitor();
    ASSERT_THAT(realm_.Save(), IsOk());
    AskToRetire("den");
    for (int i = 0; i < turns; ++i) realm_.executor().Step(realm_.clock().Now() + seconds(1));
    ASSERT_THAT(realm_.Boot(), IsOk());
    if (Exists("den") && !IsRetiring("den")) AskToRetire("den");
    Answers();
    ASSERT_FALSE(Exists("den")) << turns;
    ASSERT_EQ(DungeonOf(visitor), "c") << turns;
  }
}

TEST_F(PrivateDungeonsTest, AuthoredIdIsNotDoubledAndIsAVisitorWhereItWasLeftOut) {
  AskFor("den", "vault");
  Answers();
  In("den", [](Dungeon& den) { EXPECT_EQ(den.object_count(), 0); });
  Send(kRelic, "den");
  Settle();
  const std::vector<ObjectId> before = SavedIds();
  AskToRetire("den");
  EXPECT_THAT(Answers(), ElementsAre("a retired den"));
  EXPECT_EQ(DungeonOf(kRelic), "c");
  EXPECT_EQ(SavedIds(), before);
}

}  // namespace
}  // namespace realmkeep
