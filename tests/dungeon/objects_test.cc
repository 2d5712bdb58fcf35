// Objects, the grid, timers, savepoints and limits.

#include <stdexcept>

#include "dungeon/rules/spawn.h"
#include "dungeon/save/commit.h"
#include "tests/dungeon/sandbox.h"

namespace realmkeep {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class Objects : public SandboxTest {};

TEST_F(Objects, KeepTheirIdsWhateverTheirSerialsAndSlots) {
  const ObjectId mine = ObjectId::Mint(DungeonId{1}, 7, 0);
  const std::vector<ObjectId> ids{{1, 2},
                                  {mine.high, mine.low + 1},
                                  mine,
                                  {mine.high, mine.low + (uint64_t{1} << 31)},
                                  ObjectId::Mint(DungeonId{1}, 8, 4),
                                  ObjectId::Mint(DungeonId{2}, 7, 5),
                                  {mine.high, mine.low + 6}};
  const auto check = [&](size_t gone) {
    Do([&] {
      for (size_t i = 0; i < ids.size(); ++i)
        EXPECT_EQ(core().Find(ids[i]).id(), i == gone ? ObjectId() : ids[i]) << i;
    });
  };
  Do([&] {
    for (const ObjectId id : ids) core().funnel.Create({.id = id}, {});
  });
  for (size_t gone = 0; gone < ids.size(); ++gone) {
    Do([&] { core().Find(ids[gone]).Remove(); });
    check(gone);
    if (gone % 2 == 0) Restart();
    Do([&] { core().funnel.Create({.id = ids[gone]}, {}); });
    check(ids.size());
  }
}

TEST_F(Objects, AreFoundByIdAndByCellWithTheTopmostLast) {
  Do([&] {
    const GameObject first = Make(), second = Make(), third = Make();
    EXPECT_EQ(core().Find(second.id()), second);
    EXPECT_FALSE(core().Find(ObjectId{1, 2}));
    EXPECT_TRUE(first.Move(kOrigin));
    EXPECT_THAT(core().ObjectsAt(kOrigin), ElementsAre(second, third, first));
    EXPECT_THAT(core().Objects(), ElementsAre(first, second, third));
  });
}

TEST_F(Objects, EveryCellIsItsOwnOnBothSidesOfZeroAndAtTheLimits) {
  constexpr int32_t kFar = limits::kMaxCoordinate;
  std::map<Position, ObjectId> ids;
  Do([&] {
    for (const int32_t x : {-kFar, -9, -8, -1, 0, 7, 8, kFar}) {
      for (const int32_t y : {-kFar, -8, -1, 0, 8, kFar}) {
        for (const int32_t z : {-limits::kMaxLevel, -1, 0, 1, limits::kMaxLevel}) {
          ids[{x, y, z}] = Make({}, At(x, y, z)).id();
        }
      }
    }
  });
  Restart();
  Do([&] {
    for (const auto& [cell, id] : ids) {
      EXPECT_THAT(core().ObjectsAt(cell), ElementsAre(core().Find(id))) << cell.ToString();
      EXPECT_EQ(core().Find(id).position(), cell);
    }
  });
}

TEST_F(Objects, ContentsFollowTheirHolder) {
  Do([&] {
    const GameObject bag = Make(), purse = Make({}, Place::Inside(bag)), coin = Make({}, At(3));
    EXPECT_TRUE(coin.Move(Place::Inside(purse)));
    EXPECT_TRUE(bag.Move(At(-20, 5, 1)));
    EXPECT_EQ(coin.position(), (Position{-20, 5, 1}));
    EXPECT_EQ(coin.parent(), purse);
    EXPECT_TRUE(bag.Holds(coin));
    EXPECT_FALSE(coin.Holds(bag));
    EXPECT_FALSE(bag.Holds(bag));
    EXPECT_THAT(core().ObjectsAt(bag.position()), ElementsAre(bag));
    EXPECT_THAT(core().ObjectsAt({3, 0}), IsEmpty());
  });
}

TEST_F(Objects, NeverGoInsideThemselves) {
  Do([&] {
    const GameObject bag = Make(), purse = Make({}, Place::Inside(bag));
    const GameObject coin = Make({}, Place::Inside(purse));
    const std::string before = Dump();
    for (const GameObject holder : {bag, purse, coin}) {
      EXPECT_EQ(bag.Move(Place::Inside(holder)).outcome(), MoveResult::kIntoItself);
    }
    EXPECT_EQ(Dump(), before);
  });
}

TEST_F(Objects, AStaleHandleResolvesToNothingEvenOnceItsRoomIsReused) {
  GameObject bag, coin;
  ObjectId id;
  Do([&] {
    bag = Make({"Stats"}, At(1));
    coin = Make({}, Place::Inside(bag));
    id = bag.id();
    bag.Remove();
    EXPECT_FALSE(bag);
    EXPECT_FALSE(coin);
  });
  Do([&] {
    const GameObject heir = Make({"Stats"});
    Make({"Stats"}, Place::Inside(heir));
    const std::string before = Dump();
    EXPECT_FALSE(core().Find(id));
    for (const GameObject stale : {bag, coin, GameObject()}) {
      EXPECT_FALSE(stale);
      EXPECT_FALSE(stale.id());
      EXPECT_FALSE(stale.Get<Stats>());
      EXPECT_FALSE(heir.Holds(stale));
      EXPECT_THAT(stale.children(), IsEmpty());
      EXPECT_THAT(stale.Add("Name"), IsRefusal("gone"));
      EXPECT_THAT(stale.SendLetter(heir.id(), "hello"), IsRefusal("gone"));
      EXPECT_EQ(stale.Move(At(2)).outcome(), MoveResult::kGone);
      EXPECT_EQ(stale.Transfer({"away"}).outcome(), MoveResult::kGone);
      EXPECT_EQ(heir.Move(Place::Inside(stale)).outcome(), MoveResult::kNoSuchPlace);
      EXPECT_FALSE(core().Spawn("", Place::Inside(stale)).ok());
      stale.Remove();
    }
    EXPECT_EQ(Dump(), before);
  });
}

TEST_F(Objects, ACellCountsOnlyWhileItHasProperties) {
  Do([&] {
    EXPECT_TRUE(core().Cell({1, 1}).is_cell());
    const GameObject square = core().Cell({-2, 2});
    EXPECT_OK(square.Add("Name"));
    EXPECT_EQ(core().Cell({-2, 2}), square);
    EXPECT_EQ(square.Move(kOrigin).outcome(), MoveResult::kIsCell);
    EXPECT_THAT(core().ObjectsAt({-2, 2}), IsEmpty());
  });
  Restart();
  EXPECT_EQ(core().object_count(), 1);
  Do([&] { core().Cell({-2, 2}).Get("Name").Remove(); });
  EXPECT_EQ(core().object_count(), 0);
}

TEST_F(Objects, ShareTheirPrototypesStateUntilWritten) {
  prototypes["orc"] = {{"Stats", "hp: 5"}};
  Do([&] {
    const auto hurt = core().Spawn("orc", kOrigin)->Get<Stats>();
    const auto whole = core().Spawn("orc", kOrigin)->Get<Stats>();
    EXPECT_EQ(&*hurt, &*whole);
    hurt.Edit().set_hp(1);
    EXPECT_EQ(hurt->hp(), 1);
    EXPECT_EQ(whole->hp(), 5);
  });
}

TEST_F(Objects, SpawnWithTheirContentsInOrder) {
  prototypes = {{"bag", {}}, {"coin", {}}, {"gem", {}}};
  contents["bag"] = {{"gem"}, {"coin"}};
  Do([&] {
    const std::vector inside = core().Spawn("bag", kOrigin)->children();
    ASSERT_THAT(inside, SizeIs(2));
    EXPECT_EQ(inside[0].prototype(), "gem");
    EXPECT_EQ(inside[1].prototype(), "coin");
    EXPECT_THAT(core().Spawn("con", kOrigin).status(), IsRefusal("coin"));
  });
}

TEST_F(Objects, APropertyThatWasTakenOffReadsDefaultsAndLosesWrites) {
  Do([&] {
    const GameObject object = Make({"Stats"});
    const auto stats = object.Get<Stats>();
    stats.Edit().set_hp(3);
    const test::Stats& earlier = *stats;
    stats.Remove();
    stats.Edit().set_hp(4);
    EXPECT_FALSE(stats);
    EXPECT_EQ(stats->hp(), 0);
    EXPECT_EQ(earlier.hp(), 3);
    EXPECT_THROW(object.Get<Stats>().state(), std::logic_error);
  });
}

TEST_F(Objects, StayWithinBoundsThatSurviveARestart) {
  Build({.bounds = Bounds{-1, -1, 2, 2}});
  Restart();
  Do([&] {
    const GameObject object = Make();
    EXPECT_TRUE(object.Move(At(2, -1, 7)));
    EXPECT_EQ(object.Move(At(3, 0)).outcome(), MoveResult::kOutOfBounds);
    EXPECT_EQ(object.Move(At(0, -2)).outcome(), MoveResult::kOutOfBounds);
  });
}

TEST_F(Objects, ABuildSkipsAnAuthoredIdThatExistsWithItsContents) {
  const ObjectId taken{1, 1}, fresh{1, 2};
  claimed = {taken};
  Build({.specs = {{.id = taken, .contents = std::vector<ObjectSpec>(2)}, {.id = fresh}},
         .placements = {{0, kOrigin}, {1, kOrigin}}});
  Do([&] { EXPECT_THAT(core().Objects(), ElementsAre(core().Find(fresh))); });
}

TEST_F(Objects, ACommitHoldsOnlyWhatChanged) {
  GameObject changed;
  Do([&] {
    for (int x = 0; x < 10; ++x) changed = Make({"Stats"}, At(x));
  });
  Commit();
  Do([&] { changed.Get<Stats>().Edit().set_hp(1); });
  for (const int expected : {1, 0}) {
    proto::Commit commit;
    CutCommit(core(), realm_time(), /*with_bounds=*/false, commit);
    EXPECT_EQ(commit.objects_size(), expected);
  }
}

class Timers : public SandboxTest {
 protected:
  Timers() {
    On<TimerFired>("Stats", kOwnObject, [this](const PropertyRef& self, const TimerFired& timer) {
      heard.push_back(fmt::format("{}@{}", timer.name, (now - start_) / 1s));
      if (timer.name == "last") self.object().Remove();
    });
  }

  void Start(std::string_view name, const TimerOptions& options) {
    Do([&] {
      if (core().object_count() == 0) Make({"Stats"});
      stats().StartTimer(name, options);
    });
  }

  PropertyRef stats() { return core().Objects().at(0).Get("Stats"); }

  const Time start_ = now;
};

TEST_F(Timers, FireOnceOrRepeatInTheOrderOfTheirTimes) {
  Start("once", {.delay = 3s});
  Start("again", {.delay = 2s, .period = 2s});
  RunFor(7s);
  EXPECT_THAT(heard, ElementsAre("again@2", "once@3", "again@4", "again@6"));
}

TEST_F(Timers, AreReplacedAndStoppedByName) {
  Start("a", {.delay = 1s});
  Start("b", {.delay = 2s});
  Start("a", {.delay = 5s});
  Do([&] { stats().StopTimer("b"); });
  RunFor(9s);
  EXPECT_THAT(heard, ElementsAre("a@5"));
}

TEST_F(Timers, MissedRepeatsFireOnceAndKeepTheirPhase) {
  Start("tick", {.delay = 10s, .period = 10s});
  now += 45s;
  RunFor(10s);
  EXPECT_THAT(heard, ElementsAre("tick@45", "tick@50"));
}

TEST_F(Timers, PauseThroughDowntimeUnlessTheyCountIt) {
  Start("paused", {.delay = 10s});
  Start("overdue", {.delay = 10s, .counts_downtime = true});
  Start("later", {.delay = 107s, .counts_downtime = true});
  RunFor(4s);
  Restart(100s);
  RunFor(10s);
  EXPECT_THAT(heard, ElementsAre("overdue@104", "later@107", "paused@110"));
}

TEST_F(Timers, EndWithTheirProperty) {
  Start("tick", {.delay = 1s, .period = 1s});
  Do([&] {
    const PropertyRef old = stats();
    old.Remove();
    EXPECT_OK(old.object().Add("Stats"));
  });
  RunFor(5s);
  EXPECT_THAT(heard, IsEmpty());
}

TEST_F(Timers, EndWithTheirObject) {
  Start("last", {.delay = 1s, .period = 1s});
  Start("tick", {.delay = 2s});
  RunFor(5s);
  EXPECT_THAT(heard, ElementsAre("last@1"));
}

TEST_F(Timers, APeriodIsNeverShorterThanTheLimit) {
  Do([&] { Make({"Stats"}).Get("Stats").Every(0s); });
  RunFor(Milliseconds(5 * limits::kMinTimerPeriodMs));
  EXPECT_THAT(heard, SizeIs(5));
}

TEST_F(Timers, OneTooManyIsRefusedAndTheRestFire) {
  for (size_t i = 0; i < limits::kMaxTimersPerObject; ++i) Start(std::to_string(i), {.delay = 1s});
  Start("0", {.delay = 1s});
  EXPECT_THROW(Start("extra", {}), std::length_error);
  RunFor(1s);
  EXPECT_THAT(heard, SizeIs(limits::kMaxTimersPerObject));
}

class Savepoints : public SandboxTest {};

TEST_F(Savepoints, UndoEveryKindOfChange) {
  Note<TimerFired>("Stats", kOwnObject, "timer");
  Note<Moved>("Ear", 0, "moved");
  prototypes["orc"] = {{"Stats", "hp: 5"}, {"Opaque", ""}};
  Do([&] {
    const GameObject bag = Make({"Ear"}), orc = core().Spawn("orc", kOrigin).value();
    const GameObject coin = Make({"Stats"}, Place::Inside(bag)), guest = Make(), sleeper = Make();
    coin.Get<Stats>().After(1s);
    const std::string before = Dump();
    GameObject born;
    {
      const Savepoint savepoint(core());
      orc.Get<Stats>().Edit(test::Stats::kHpFieldNumber).set_hp(1);
      orc.Get<Stats>().Every(1s);
      orc.Get("Opaque").Remove();
      EXPECT_OK(orc.Add("Ear"));
      EXPECT_TRUE(orc.Move(At(20)));
      born = Make({"Ear"}, Place::Inside(orc));
      EXPECT_OK(core().Cell(kOrigin).Add("Ear"));
      bag.Remove();
      EXPECT_TRUE(guest.Transfer({"away"}));
      EXPECT_TRUE(sleeper.Park());
      EXPECT_OK(orc.SendLetter(guest.id(), "hello"));
      EXPECT_OK(core().Broadcast("news"));
      core().random().Next();
    }
    EXPECT_EQ(Dump(), before);
    EXPECT_TRUE(coin);
    EXPECT_FALSE(born);
    EXPECT_THAT(BlueprintOf(orc).objects(0).patches(), IsEmpty());
    heard.clear();
    EXPECT_TRUE(orc.Move(kOrigin));
  });
  RunFor(5s);
  EXPECT_THAT(heard, ElementsAre("moved", "timer"));
  EXPECT_THAT(sent, IsEmpty());
  EXPECT_THAT(parked, IsEmpty());
  EXPECT_THAT(posted, IsEmpty());
}

TEST_F(Savepoints, Nest) {
  Do([&] {
    const auto stats = Make({"Stats"}).Get<Stats>();
    for (const bool keep_outer : {false, true}) {
      Savepoint outer(core());
      for (const bool keep_inner : {true, false}) {
        Savepoint inner(core());
        stats.Edit().add_rolls(10 * keep_outer + keep_inner);
        if (keep_inner) inner.Keep();
      }
      if (keep_outer) outer.Keep();
    }
    EXPECT_THAT(stats->rolls(), ElementsAre(11));
  });
}

TEST_F(Savepoints, BringBackATransferThatAMoveHadEnded) {
  Do([&] {
    const GameObject guest = Make();
    EXPECT_TRUE(guest.Transfer({"away"}));
    const Savepoint savepoint(core());
    EXPECT_TRUE(guest.Move(At(1)));
  });
  EXPECT_THAT(sent, SizeIs(1));
}

TEST_F(Savepoints, GiveBackTheRoomThatMailTook) {
  room_for_letter_bytes = limits::kLetterOverheadBytes + 10;
  room_for_broadcasts = 1;
  Do([&] {
    const GameObject writer = Make();
    for (const std::string topic : {"undone", "kept"}) {
      Savepoint savepoint(core());
      EXPECT_OK(writer.SendLetter(writer.id(), topic));
      EXPECT_OK(core().Broadcast(topic));
      EXPECT_THAT(writer.SendLetter(writer.id(), "extra"), IsRefusal("too many letters"));
      EXPECT_THAT(core().Broadcast("extra"), IsRefusal("too many broadcasts"));
      if (topic == "kept") savepoint.Keep();
    }
    EXPECT_THAT(posted, IsEmpty());
  });
  ASSERT_THAT(posted, SizeIs(2));
  EXPECT_EQ(posted[0].topic, "kept");
  EXPECT_FALSE(posted[0].is_broadcast());
  EXPECT_EQ(posted[1].topic, "kept");
  EXPECT_TRUE(posted[1].is_broadcast());
}

class Limits : public SandboxTest {
 protected:
  static auto NamesLimit(size_t limit) { return IsRefusal(fmt::format("limit of {}", limit)); }
};

TEST_F(Limits, TheDeepestNestIsSavedAndTravelsButGoesNoDeeper) {
  ObjectId outermost, innermost;
  Do([&] {
    GameObject inner = Make();
    outermost = inner.id();
    for (int i = 0; i < limits::kMaxContainmentDepth; ++i) inner = Make({}, Place::Inside(inner));
    innermost = inner.id();
  });
  Restart();
  Do([&] {
    const GameObject outer = core().Find(outermost), inner = core().Find(innermost), loose = Make();
    const auto too_deep = NamesLimit(limits::kMaxContainmentDepth);
    EXPECT_THAT(core().Spawn("", Place::Inside(inner)).status(), too_deep);
    EXPECT_THAT(loose.Move(Place::Inside(inner)).ToStatus(), too_deep);
    EXPECT_THAT(outer.Move(Place::Inside(loose)).ToStatus(), too_deep);
    EXPECT_TRUE(outer.Transfer({.dungeon = "away", .inside = loose.id()}));
  });
  Do([&] {
    EXPECT_OK(core().travel.Arrive(sent.at(0)).status());
    EXPECT_TRUE(core().Find(outermost).Holds(core().Find(innermost)));
    EXPECT_EQ(core().Find(outermost).place(), kOrigin);
  });
  EXPECT_EQ(core().object_count(), limits::kMaxContainmentDepth + 2);
}

TEST_F(Limits, CoordinatesPastTheLimitHoldNothing) {
  Do([&] {
    const GameObject object = Make();
    for (const Position far : {Position{limits::kMaxCoordinate + 1, 0}, Position{0, INT32_MIN},
                               Position{0, 0, -limits::kMaxLevel - 1}, Position{0, 0, 1 << 16}}) {
      EXPECT_EQ(object.Move(far).outcome(), MoveResult::kOutOfBounds);
      EXPECT_FALSE(core().Spawn("", far).ok());
      EXPECT_FALSE(core().Cell(far));
      EXPECT_THAT(core().ObjectsAt(far), IsEmpty());
      EXPECT_THAT(CheckPlan(*core().catalog, {.specs = {{}}, .placements = {{0, far}}}),
                  IsRefusal("past the limit"));
    }
    EXPECT_THAT(core().ObjectsAt(kOrigin), ElementsAre(object));
  });
}

TEST_F(Limits, TooManyObjectsAreRefusedBeforeAnyIsMade) {
  prototypes = {{"coin", {}}, {"purse", {}}, {"hoard", {}}};
  contents["purse"].assign(1000, {"coin"});
  contents["hoard"].assign(1000, {"purse"});
  Do([&] {
    const absl::Status hoard = core().Spawn("hoard", kOrigin).status();
    EXPECT_THAT(hoard, NamesLimit(limits::kMaxObjectsPerSpawn));
    const absl::Status purses = SpawnObjects(core(), "purse", kOrigin, 1000).status();
    EXPECT_THAT(purses, NamesLimit(limits::kMaxObjectsPerSpawn));
    EXPECT_THAT(purses.ToString(), HasSubstr("purse"));
  });
  DungeonPlan plan{.specs = {{"purse"}}};
  plan.placements.resize(limits::kMaxObjectsPerDungeon / 1000);
  EXPECT_THAT(CheckPlan(*core().catalog, plan), NamesLimit(limits::kMaxObjectsPerDungeon));
  EXPECT_EQ(core().object_count(), 0);
}

TEST_F(Limits, FiftyThousandObjectsShareACellAndKeepTheirOrder) {
  constexpr size_t kCount = 50'000;
  prototypes["coin"] = {};
  ObjectId top;
  Do([&] {
    EXPECT_OK(SpawnObjects(core(), "coin", kOrigin, kCount).status());
    const std::vector pile = core().ObjectsAt(kOrigin);
    for (size_t i = 0; i < kCount; i += 2) pile.at(i).Move(kOrigin);
    top = pile[kCount - 2].id();
  });
  Restart();
  Do([&] {
    const std::vector pile = core().ObjectsAt(kOrigin);
    ASSERT_EQ(pile.size(), kCount);
    EXPECT_EQ(pile.back().id(), top);
    for (const GameObject coin : pile) coin.Remove();
  });
  EXPECT_THAT(Saved().objects(), IsEmpty());
}

TEST_F(Limits, OversizedMailIsRefused) {
  Do([&] {
    const GameObject writer = Make();
    const std::string body(limits::kMaxLetterBytes, 'x');
    EXPECT_OK(writer.SendLetter(writer.id(), "", body));
    EXPECT_THAT(writer.SendLetter(writer.id(), "t", body), NamesLimit(limits::kMaxLetterBytes));
    EXPECT_THAT(core().Broadcast("t", body), NamesLimit(limits::kMaxLetterBytes));
  });
  EXPECT_THAT(posted, SizeIs(1));
}

}  // namespace
}  // namespace realmkeep
