#include "tests/realm/small_realm.h"

namespace realmkeep {
namespace {

using std::chrono::seconds;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using RealmTest = SmallRealm;

TEST_F(RealmTest, TravellerKeepsItsContentsAndItsTimers) {
  const ObjectId hero = Spawn("a", "hero");
  ObjectId coin;
  With(hero, [&](GameObject object) {
    coin = object.children().at(0).children().at(0).id();
    object.Get("Ear").After(seconds(5), "alarm");
  });
  Send(hero, "b");
  RunFor(Milliseconds(4999));
  EXPECT_EQ(DungeonOf(coin), "b");
  With(coin, [&](GameObject object) { EXPECT_EQ(object.parent().parent().id(), hero); });
  EXPECT_THAT(heard_, IsEmpty());
  RunFor(Milliseconds(1));
  EXPECT_THAT(heard_, ElementsAre("b timer alarm"));
  EXPECT_EQ(realm_->node.telemetry.transfers, 1);
  EXPECT_EQ(realm_->node.telemetry.objects, 6);
}

TEST_F(RealmTest, DirectoryKnowsOnlyThoseAwayFromHome) {
  const ObjectId hero = Spawn("a", "hero");
  EXPECT_EQ(realm_->state.directory->EntryOf(hero), DungeonId::kNone);
  Send(hero, "b");
  SaveAndRestart();
  EXPECT_EQ(realm_->state.directory->EntryOf(hero), realm_->state.directory->Find("b"));
  Settle();
  Send(hero, "a");
  Settle();
  EXPECT_EQ(realm_->state.directory->EntryOf(hero), DungeonId::kNone);
}

TEST_F(RealmTest, TravellerInFlightAtACrashArrivesOnce) {
  const ObjectId hero = Spawn("a", "hero");
  stalls_.Stall("d:b", realm_.clock().Now() + seconds(10));
  Send(hero, "b");
  Settle();
  const std::vector<ObjectId> ids = SavedIds();
  ASSERT_THAT(realm_.Boot(), IsOk());
  EXPECT_EQ(realm_->node.telemetry.in_transit, 1);
  RunFor(seconds(11));
  EXPECT_EQ(DungeonOf(hero), "b");
  EXPECT_EQ(realm_->node.telemetry.in_transit, 0);
  EXPECT_EQ(SavedIds(), ids);
}

TEST_F(RealmTest, ChangeIsSavedWithinTheSaveInterval) {
  ASSERT_THAT(realm_.Save(), IsOk());
  const ObjectId coin = Spawn("a", "coin");
  RunFor(Milliseconds(900));
  EXPECT_THAT(SavedIds(), Not(Contains(coin)));
  RunFor(Milliseconds(100 + limits::kJournalLingerMs));
  EXPECT_THAT(SavedIds(), Contains(coin));
}

TEST_F(RealmTest, IdLostInACrashIsNotMintedAgain) {
  ASSERT_THAT(realm_.Save(), IsOk());
  const ObjectId lost = Spawn("a", "coin");
  ASSERT_THAT(realm_.Boot(), IsOk());
  EXPECT_EQ(DungeonOf(lost), "");
  EXPECT_NE(Spawn("a", "coin"), lost);
}

TEST_F(RealmTest, StoppedDungeonAdmitsNobodyAndTheTravellerStays) {
  const ObjectId hero = Spawn("a", "hero");
  ASSERT_THAT(Stop("b"), IsOk());
  Send(hero, "b");
  Send(hero, "nowhere");
  EXPECT_THAT(heard_, ElementsAre(HasSubstr("b admits nobody"), HasSubstr("no dungeon")));
  EXPECT_EQ(DungeonOf(hero), "a");
  EXPECT_THAT(realm_->Post("b", [](Dungeon&) {}), Says("stopped"));
}

TEST_F(RealmTest, StopWaitsUntilTheSenderHasClearedWhatItSent) {
  const ObjectId hero = Spawn("a", "hero");
  With(hero, [&](GameObject object) {
    object.Transfer({"b"});
    stalls_.Stall("d:a", realm_.clock().Now() + seconds(5));
  });
  bool stopped = false;
  realm_->Stop("b", [&](const absl::Status& status) { stopped = status.ok(); });
  RunFor(seconds(4));
  EXPECT_FALSE(stopped);
  RunFor(seconds(2));
  EXPECT_TRUE(stopped);
  ASSERT_THAT(Start("b"), IsOk());
  EXPECT_EQ(DungeonOf(hero), "b");
}

TEST_F(RealmTest, TasksReachADungeonThatWasStartedAgainOrReplaced) {
  Spawn("b", "coin");
  ASSERT_THAT(Stop("b"), IsOk());
  ASSERT_THAT(Start("b"), IsOk());
  In("b", [](Dungeon& dungeon) { EXPECT_EQ(dungeon.object_count(), 2); });
  ASSERT_THAT(Stop("b"), IsOk());
  ASSERT_THAT(Delete("b"), IsOk());
  EXPECT_THAT(realm_->Post("b", [](Dungeon&) {}), Says("no dungeon"));
  ASSERT_THAT(Create("b"), IsOk());
  In("b", [](Dungeon& dungeon) { EXPECT_EQ(dungeon.object_count(), 1); });
}

TEST_F(RealmTest, ClockStandsStillWhileStoppedUnlessATimerCountsDowntime) {
  With(Spawn("a", "hero"), [](GameObject hero) {
    hero.Get("Ear").After(seconds(5), "play");
    hero.Get("Ear").StartTimer("wall", {.delay = seconds(5), .counts_downtime = true});
  });
  RunFor(seconds(2));
  ASSERT_THAT(Stop("a"), IsOk());
  RunFor(seconds(60));
  SaveAndRestart();
  ASSERT_THAT(Start("a"), IsOk());
  RunFor(Milliseconds(2900));
  EXPECT_THAT(heard_, ElementsAre("a timer wall"));
  RunFor(Milliseconds(200));
  EXPECT_THAT(heard_, ElementsAre("a timer wall", "a timer play"));
}

TEST_F(RealmTest, DeleteNeedsAStopAndForceForVisitors) {
  const ObjectId hero = Spawn("a", "hero");
  Send(hero, "b");
  const DungeonId old = realm_->state.directory->Find("b");
  EXPECT_THAT(Delete("b"), Says("stop it first"));
  ASSERT_THAT(Stop("b"), IsOk());
  EXPECT_THAT(Delete("b"), Says("3 objects born elsewhere"));
  EXPECT_THAT(SavedIds(), Contains(hero));
  ASSERT_THAT(Delete("b", /*force=*/true), IsOk());
  EXPECT_THAT(SavedIds(), Not(Contains(hero)));

  SaveAndRestart();
  EXPECT_THAT(realm_->DungeonNames(), ElementsAre("a", "c"));
  ASSERT_THAT(Create("b"), IsOk());
  EXPECT_GT(realm_->state.directory->Find("b"), old);
}

TEST_F(RealmTest, CreateRefusesTakenAndUnsoundNames) {
  EXPECT_THAT(Create("a"), Says("already"));
  EXPECT_THAT(Create("../out"), Not(IsOk()));
  EXPECT_THAT(Create("copy", "nothing"), Says("no dungeon file"));
  EXPECT_THAT(Create("Copy of a.1", "a"), IsOk());
  EXPECT_EQ(SavedIds().size(), 4);
}

TEST_F(RealmTest, ParkedObjectOutlivesItsDungeon) {
  const ObjectId hero = Spawn("a", "hero");
  With(hero, [](GameObject object) { EXPECT_TRUE(object.Park()); });
  ASSERT_THAT(Stop("a"), IsOk());
  ASSERT_THAT(Delete("a"), IsOk());
  SaveAndRestart();
  const auto unpark = [&](Realm::Done done) { realm_->Unpark(hero, {"b"}, std::move(done)); };
  ASSERT_THAT(realm_.Await(unpark), IsOk());
  EXPECT_THAT(realm_.Await(unpark), Says("not parked"));
  With(hero, [](GameObject object) { EXPECT_EQ(object.children().size(), 1); });
  EXPECT_EQ(SavedIds().size(), 5);
}

TEST_F(RealmTest, FullMailboxRefusesTasksButAdmitsTravellers) {
  const ObjectId hero = Spawn("a", "hero");
  stalls_.Stall("d:b", realm_.clock().Now() + seconds(1));
  size_t ran = 0;
  absl::Status posted;
  while (posted.ok()) posted = realm_->Post("b", [&](Dungeon&) { ++ran; });
  EXPECT_THAT(posted, Says("limit of 16384 Tasks"));
  Send(hero, "b");
  RunFor(seconds(2));
  EXPECT_EQ(ran, limits::kMaxMailboxTasks);
  EXPECT_EQ(DungeonOf(hero), "b");
}

TEST_F(RealmTest, IdleRealmHasNoHeartbeat) {
  Spawn("a", "hero");
  RunFor(seconds(5));
  EXPECT_FALSE(realm_.executor().Step(realm_.clock().Now() + std::chrono::hours(1)));
}

TEST_F(RealmTest, HealthNamesAStuckDungeonAndItsHandler) {
  std::vector<std::string> problems;
  on_letter_ = [&](GameObject, const Letter&) {
    EXPECT_THAT(realm_->Problems(), IsEmpty());
    realm_.clock().AdvanceTo(realm_.clock().Now() + Milliseconds(limits::kStuckTurnMs + 1));
    problems = realm_->Problems();
  };
  ASSERT_THAT(Write(Spawn("a", "hero"), Spawn("b", "hero"), "hang"), IsOk());
  Settle();
  EXPECT_THAT(problems, ElementsAre(HasSubstr("the dungeon b is stuck in a handler of Ear")));
  EXPECT_THAT(realm_->Problems(), IsEmpty());
}

}  // namespace
}  // namespace realmkeep
