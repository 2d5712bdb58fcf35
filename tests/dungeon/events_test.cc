// Who hears what, handlers that misbehave, and the standard properties.

#include <set>
#include <stdexcept>

#include "dungeon/properties/appearance.h"
#include "dungeon/properties/carrying.h"
#include "dungeon/properties/obstacle.h"
#include "dungeon/properties/portal.h"
#include "dungeon/properties/wander.h"
#include "tests/base/captured_log.h"
#include "tests/dungeon/sandbox.h"

namespace realmkeep {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

struct Shout {
  int volume = 0;
};

class Events : public SandboxTest {
 protected:
  // Gives `name` a handler that notes where its object is.
  template <class Event>
  void NotePosition(const std::string& name, int range) {
    On<Event>(name, range, [this, name](const PropertyRef& self, const Event&) {
      heard.push_back(name + " " + self.object().position().ToString());
    });
  }
};

TEST_F(Events, MovingIsHeardNearBothEndsAndMovedNearTheDestination) {
  NotePosition<Moving>("Before", 1);
  NotePosition<Moved>("After", 1);
  Do([&] {
    for (const int x : {-2, -1, 10, 21, 22}) Make({"Before", "After"}, At(x, 1));
    Make({"Before", "After"}, At(20, 0, 1));
    EXPECT_TRUE(Make().Move(At(20)));
  });
  EXPECT_THAT(heard, ElementsAre("Before -1,1,0", "Before 21,1,0", "After 21,1,0"));
}

TEST_F(Events, OneWhoIsNearBothEndsHearsOnce) {
  Note<Moving>("Ear", 5, "moving");
  Do([&] {
    Make({"Ear"}, At(2));
    const GameObject mover = Make();
    for (const int x : {1, 4}) EXPECT_TRUE(mover.Move(At(x)));
  });
  EXPECT_THAT(heard, SizeIs(2));
}

TEST_F(Events, ARangeIsASquareOnOneLevel) {
  constexpr int kFar = limits::kMaxEventRangeCells;
  for (const int range : {0, 1, 7, 8, kFar}) Note<Shout>(fmt::format("Ear{}", range), range, "");
  Do([&] {
    for (const int range : {0, 1, 7, 8, kFar}) {
      const Position centre{-3, 4, range};
      Make({fmt::format("Ear{}", range)}, centre);
      for (const int x : {-range - 1, -range, 0, range, range + 1}) {
        for (const int y : {-range - 1, -range, 0, range, range + 1}) {
          core().Announce(centre + Position{x, y}, Shout{});
          EXPECT_EQ(TakeHeard().size(), std::max(std::abs(x), std::abs(y)) <= range)
              << x << "," << y << " with range " << range;
        }
      }
    }
  });
}

TEST_F(Events, AMoveSaysWhoMovedWhatWhereAndWhy) {
  std::vector<Movement> moves;
  std::vector<Place> places;
  const auto record = [&](const PropertyRef&, const Movement& move) {
    moves.push_back(move);
    places.push_back(move.mover.place());
  };
  On<Moving>("Ear", 0, record);
  On<Moved>("Ear", 0, record);
  Do([&] {
    const GameObject coin = Make({"Ear"}), bag = Make({}, At(5)), thief = Make();
    EXPECT_TRUE(coin.Move(Place::Inside(bag), Cause::kPlayer, thief));
    EXPECT_THAT(places, ElementsAre(kOrigin, Place::Inside(bag)));
    for (const Movement& move : moves) {
      EXPECT_EQ(move.mover, coin);
      EXPECT_EQ(move.from, kOrigin);
      EXPECT_EQ(move.to, Place::Inside(bag));
      EXPECT_EQ(move.cause, Cause::kPlayer);
      EXPECT_EQ(move.actor, thief);
    }
  });
}

TEST_F(Events, TheOrderIsRangeChunkCellObjectAndNameAndSurvivesARestart) {
  NotePosition<Shout>("All", kWholeDungeon);
  NotePosition<Shout>("Far", 20);
  NotePosition<Shout>("NearB", 10);
  NotePosition<Shout>("NearA", 10);
  Do([&] {
    Make({"All"}, At(500, 0, 3));
    Make({"Far"});
    Make({"NearA"}, At(9));
    const GameObject older = Make({"NearB", "NearA"}, At(30));
    Make({"NearA"}, At(2));
    Make({"NearB"}, At(0, 1));
    Make({"NearB"}, At(1));
    EXPECT_TRUE(older.Move(At(2)));
  });
  for (int boot = 0; boot < 2; ++boot) {
    Do([&] { core().Announce(kOrigin, Shout{}); });
    EXPECT_THAT(TakeHeard(), ElementsAre("NearB 1,0,0", "NearA 2,0,0", "NearB 2,0,0", "NearA 2,0,0",
                                         "NearB 0,1,0", "NearA 9,0,0", "Far 0,0,0", "All 500,0,3"));
    Restart();
  }
}

TEST_F(Events, HundredsOfPropertiesCanHearOneEvent) {
  constexpr int kKinds = 200;
  for (int i = 0; i < kKinds; ++i) NotePosition<Shout>(fmt::format("Ear{:03}", i), 64);
  Names expected;
  Do([&] {
    for (int i = 0; i < kKinds; ++i) {
      const std::string name = fmt::format("Ear{:03}", i);
      EXPECT_TRUE(Make({name}, At(-9)).Move(At(0, i / 4)));
      expected.push_back(fmt::format("{} 0,{},0", name, i / 4));
    }
    core().Announce(kOrigin, Shout{});
  });
  EXPECT_EQ(TakeHeard(), expected);
}

TEST_F(Events, DestinationCellHearsNoMoveAwayFromIt) {
  NotePosition<Moving>("Door", kDestinationCell);
  Do([&] {
    Make({"Door"}, At(0));
    Make({"Door"}, At(1));
    EXPECT_TRUE(Make({}, At(0)).Move(At(1)));
  });
  EXPECT_THAT(TakeHeard(), ElementsAre("Door 1,0,0"));
}

TEST_F(Events, TheFirstCancelEndsAMoveAndIsNamed) {
  On<Moving>("Guard", 0, [](const PropertyRef&, const Moving&) { return Verdict::kCancel; });
  Note<Moving>("Ear", 1, "moving");
  Note<Moved>("Ear", 1, "moved");
  Do([&] {
    const GameObject mover = Make({"Ear"}), guard = Make({"Guard"}, At(1));
    const MoveResult result = mover.Move(At(1));
    EXPECT_EQ(result.outcome(), MoveResult::kCancelled);
    EXPECT_EQ(result.veto().object, guard);
    EXPECT_THAT(result.ToStatus(), IsRefusal("Guard of object " + guard.id().ToString()));
    EXPECT_EQ(mover.place(), kOrigin);
  });
  EXPECT_THAT(heard, IsEmpty());
}

TEST_F(Events, MovedCannotBeCancelled) {
  On<Moved>("Guard", 0, [](const PropertyRef&, const Moved&) { return Verdict::kCancel; });
  Note<Moved>("Ear", 1, "moved");
  Do([&] { EXPECT_TRUE(Make({"Guard", "Ear"}).Move(At(1))); });
  EXPECT_THAT(heard, ElementsAre("moved"));
}

TEST_F(Events, ContentsAndCellsListenFromTheirCell) {
  NotePosition<Shout>("Ear", 0);
  Do([&] {
    const GameObject bag = Make();
    Make({"Ear"}, Place::Inside(Make({}, Place::Inside(bag))));
    EXPECT_OK(core().Cell({1, 0}).Add("Ear"));
    EXPECT_TRUE(bag.Move(At(40)));
    for (const int x : {0, 1, 40}) core().Announce({x, 0}, Shout{});
  });
  EXPECT_THAT(heard, ElementsAre("Ear 1,0,0", "Ear 40,0,0"));
}

TEST_F(Events, SendReachesOneObjectWhateverTheRange) {
  On<Shout>("Skin", kOwnObject, [](const PropertyRef&, const Shout& shout) {
    return shout.volume > 1 ? Verdict::kCancel : Verdict::kAllow;
  });
  Note<Shout>("Ear", 3, "heard");
  Do([&] {
    const GameObject target = Make({"Skin", "Ear"});
    Make({"Ear"});
    EXPECT_FALSE(target.Send(Shout{1}));
    EXPECT_EQ(target.Send(Shout{2}).property, "Skin");
    EXPECT_THAT(heard, SizeIs(2));
    EXPECT_FALSE(core().Announce(kOrigin, Shout{2}));
  });
}

TEST_F(Events, APropertyHearsItsOwnLifeAndTheObjectHearsOfIt) {
  Note<Added>("Stats", kOwnObject, "added");
  Note<Edited>("Stats", kOwnObject, "edited");
  Note<Removed>("Stats", kOwnObject, "removed");
  On<PropertyAdded>("Ear", kOwnObject, [&](const PropertyRef&, const PropertyAdded& event) {
    heard.push_back("+" + std::string(event.property));
  });
  On<PropertyRemoved>("Ear", kOwnObject, [&](const PropertyRef&, const PropertyRemoved& event) {
    heard.push_back("-" + std::string(event.property));
  });
  Do([&] {
    const GameObject object = Make({"Ear", "Stats"});
    object.Get<Stats>().Edit().set_mana(2);
    test::Stats state;
    state.set_hp(1);
    EXPECT_OK(object.Add<Stats>(state));
    EXPECT_EQ(object.Get<Stats>()->ShortDebugString(), "hp: 1 mana: 2");
    EXPECT_THAT(object.Add("Stat"), IsRefusal("Stats"));
  });
  Restart();
  Do([&] { core().Objects().at(0).Get<Stats>().Remove(); });
  EXPECT_THAT(heard, ElementsAre("+Ear", "added", "+Stats", "edited", "removed", "-Stats"));
}

TEST_F(Events, ContentsCanBeRescuedOnRemovingButNotOnRemoved) {
  On<Removing>("Spills", 0, [](const PropertyRef&, const Removing& event) {
    EXPECT_TRUE(event.object.children().at(0).Move(At(1)));
  });
  On<Removed>("Clings", kOwnObject, [&](const PropertyRef& self, const Removed&) {
    heard.push_back("removed");
    EXPECT_FALSE(self.object().Move(At(1)));
    self.Remove();
    self.object().Remove();
  });
  Do([&] {
    const GameObject bag = Make({"Spills"}), saved = Make({"Clings"}, Place::Inside(bag));
    Make({"Clings"}, Place::Inside(bag));
    bag.Remove();
    EXPECT_THAT(core().Objects(), ElementsAre(saved));
  });
  EXPECT_THAT(heard, ElementsAre("removed"));
}

TEST_F(Events, WhoHearsIsSettledAtTheStartButTheRemovedAreSkipped) {
  GameObject victim, deafened, pushed;
  On<Shout>("Meddler", 0, [&](const PropertyRef& self, const Shout&) {
    victim.Remove();
    deafened.Get("Ear").Remove();
    pushed.Move(At(50));
    Make({"Ear"});
    self.object().Remove();
  });
  NotePosition<Shout>("Ear", 1);
  Do([&] {
    Make({"Meddler", "Ear"});
    for (GameObject* object : {&victim, &deafened, &pushed}) *object = Make({"Ear"});
    core().Announce(kOrigin, Shout{});
  });
  EXPECT_THAT(heard, ElementsAre("Ear 50,0,0"));
}

TEST_F(Events, AMoveIsJudgedAgainAfterItsHandlers) {
  std::function<void()> meddle;
  On<Moving>("Meddler", 0, [&](const PropertyRef&, const Moving&) {
    if (meddle) std::exchange(meddle, nullptr)();
  });
  Do([&] {
    Make({"Meddler"});
    GameObject mover, bag;
    const auto outcome_after = [&](const std::function<void()>& change) {
      mover = Make();
      bag = Make();
      meddle = change;
      return mover.Move(Place::Inside(bag)).outcome();
    };
    EXPECT_EQ(outcome_after([&] { mover.Remove(); }), MoveResult::kGone);
    EXPECT_EQ(outcome_after([&] { bag.Remove(); }), MoveResult::kNoSuchPlace);
    EXPECT_EQ(outcome_after([&] { mover.Move(At(1)); }), MoveResult::kOvertaken);
    EXPECT_EQ(outcome_after([&] { bag.Move(Place::Inside(mover)); }), MoveResult::kIntoItself);
    EXPECT_EQ(outcome_after([&] { bag.Move(At(30)); }), MoveResult::kMoved);
    EXPECT_EQ(mover.position(), (Position{30, 0}));
  });
}

TEST_F(Events, BlocksChangesNothing) {
  On<Blocks>("Vandal", 0, [](const PropertyRef&, const Blocks& question) {
    question.mover.Remove();
    return Verdict::kCancel;
  });
  Do([&] {
    const GameObject mover = Make(), vandal = Make({"Vandal"}, At(1));
    EXPECT_EQ(core().FindBlocker(mover, {1, 0}).object, vandal);
    EXPECT_TRUE(mover);
  });
}

class Misbehaviour : public SandboxTest {
 protected:
  CapturedLog log_;
};

TEST_F(Misbehaviour, AHandlerThatThrowsIsNamedAndPlayGoesOn) {
  prototypes["imp"] = {{"Stats", ""}};
  On<Moving>("Stats", 0, [](const PropertyRef& self, const Moving&) {
    Ref<test::Stats>(self).Edit().set_hp(1);
    throw std::runtime_error("boom");
  });
  Note<Moving>("Ear", 1, "moving");
  Do([&] {
    const GameObject imp = core().Spawn("imp", kOrigin).value();
    EXPECT_TRUE(Make({"Ear"}).Move(At(1)));
    EXPECT_EQ(imp.Get<Stats>()->hp(), 1);
    EXPECT_THAT(log_.lines(),
                ElementsAre("error: home: Stats of imp " + imp.id().ToString() + " threw: boom"));
  });
  EXPECT_THAT(heard, ElementsAre("moving"));
}

TEST_F(Misbehaviour, ATaskThatThrowsUnwindsItsSavepointAndStillEnds) {
  core().Activate(now, [&] {
    Make().Transfer({"away"});
    const Savepoint savepoint(core());
    Make();
    throw 1;
  });
  EXPECT_THAT(log_.lines(), ElementsAre("error: home: a Task threw"));
  EXPECT_THAT(sent, SizeIs(1));
  EXPECT_EQ(core().object_count(), 0);
}

TEST_F(Misbehaviour, MutualFollowersEndAtTheNestingLimitByName) {
  On<Moved>("Follower", kWholeDungeon, [](const PropertyRef& self, const Moved& move) {
    if (move.mover != self.object()) self.object().Move(move.to.position() + Position{1, 0});
  });
  Note<Shout>("Follower", kWholeDungeon, "shout");
  Do([&] {
    // With three, the chain branches at every level.
    const GameObject first = Make({"Follower"}), second = Make({"Follower"});
    Make({"Follower"});
    EXPECT_TRUE(first.Move(At(1)));
    EXPECT_EQ(first.position().x, 1 + limits::kMaxEventNesting);
    EXPECT_THAT(log_.lines(),
                ElementsAre(AllOf(HasSubstr("home: "), HasSubstr("nesting limit of 64"),
                                  HasSubstr("Follower of object " + first.id().ToString()),
                                  HasSubstr("Follower of object " + second.id().ToString()))));
    EXPECT_FALSE(core().Announce(kOrigin, Shout{}));
  });
  EXPECT_THAT(heard, SizeIs(3));
}

TEST_F(Misbehaviour, FacingPortalsEndAtTheNestingLimitByName) {
  prototypes["east"] = {{"Portal", "at: [9, 0]"}};
  prototypes["west"] = {{"Portal", "at: [1, 0]"}};
  Do([&] {
    EXPECT_OK(core().Spawn("east", At(1)).status());
    EXPECT_OK(core().Spawn("west", At(9)).status());
    const GameObject walker = Make();
    EXPECT_TRUE(walker.Move(At(1)));
    EXPECT_THAT(walker.position().x, testing::AnyOf(1, 9));
  });
  EXPECT_THAT(log_.lines(),
              ElementsAre(AllOf(HasSubstr("nesting limit"), HasSubstr("Portal of east"),
                                HasSubstr("Portal of west"))));
}

TEST_F(Misbehaviour, AnsweringEachRefusalWithATransferEndsAtTheNestingLimit) {
  On<TransferRefused>("Stubborn", 0, [](const PropertyRef& self, const TransferRefused&) {
    self.object().Transfer({"closed"});
  });
  Do([&] { EXPECT_TRUE(Make({"Stubborn"}).Transfer({"closed"})); });
  EXPECT_THAT(log_.lines(), ElementsAre(HasSubstr("nesting limit")));
  Do([&] { EXPECT_TRUE(core().Objects().at(0).Transfer({"away"})); });
  EXPECT_THAT(sent, SizeIs(1));
}

class Standard : public SandboxTest {
 protected:
  Standard() {
    prototypes["gate"] = {{"Portal", "dungeon: 'away' at: [3, -4, 1]"}};
    prototypes["hatch"] = {{"Portal", "at: [2, 2] to: 'landing'"}};
    prototypes["landing"] = {{"Marker", "name: 'landing'"}};
    prototypes["purse"] = {{"Container", "capacity: 1"}};
    prototypes["rat"] = {{"Wander", "every_ms: 500"}};
  }

  GameObject Spawn(std::string_view prototype, const Place& place = kOrigin) {
    return core().Spawn(prototype, place).value();
  }
};

TEST_F(Standard, AnObstacleKeepsOthersOutAndAnnouncesTheBump) {
  std::vector<Bumped> bumps;
  On<Bumped>("Ear", 2, [&](const PropertyRef&, const Bumped& bump) { bumps.push_back(bump); });
  Do([&] {
    const GameObject walker = Make(), wall = Make({"Obstacle"}, At(1));
    Make({"Ear"}, At(3));
    Make({"Ear"}, At(-2));
    EXPECT_EQ(core().FindBlocker(walker, {1, 0}).object, wall);
    EXPECT_FALSE(core().FindBlocker(wall, {1, 0}));
    EXPECT_EQ(walker.Move(At(1)).veto().property, "Obstacle");
    ASSERT_THAT(bumps, SizeIs(1));
    EXPECT_EQ(bumps[0].mover, walker);
    EXPECT_EQ(bumps[0].obstacle, wall);
    wall.Get<Obstacle>().Remove();
    EXPECT_TRUE(walker.Move(At(1)));
  });
}

TEST_F(Standard, AnObstacleCanWalkDropThingsAndBeLeft) {
  Do([&] {
    const GameObject giant = Make({"Obstacle"}), coin = Make({}, Place::Inside(giant));
    EXPECT_TRUE(giant.Move(At(1)));
    EXPECT_TRUE(coin.Move(At(1)));
    EXPECT_TRUE(coin.Move(kOrigin));
    EXPECT_TRUE(coin.Move(Place::Inside(giant)));
  });
}

TEST_F(Standard, ObstaclePortalAndWanderDoNothingInsideAnObject) {
  GameObject bag;
  Do([&] {
    bag = Make({}, At(1));
    Make({"Obstacle"}, Place::Inside(bag));
    for (const char* name : {"gate", "rat"}) Spawn(name, Place::Inside(bag));
    const GameObject walker = Make();
    EXPECT_FALSE(core().FindBlocker(walker, {1, 0}));
    EXPECT_TRUE(walker.Move(At(1)));
  });
  RunFor(5s);
  Do([&] { EXPECT_THAT(bag.children(), SizeIs(3)); });
  EXPECT_THAT(sent, IsEmpty());
}

TEST_F(Standard, APortalSendsOnWhatStepsOntoItButNotWhatAppearsThere) {
  Do([&] {
    Spawn("gate", At(1));
    EXPECT_TRUE(Make({}, Place::Inside(Make({}, At(1)))).Move(At(1)));
    EXPECT_TRUE(Make().Move(At(1)));
  });
  ASSERT_THAT(sent, SizeIs(1));
  proto::Traveller& traveller = *sent[0].mutable_traveller();
  EXPECT_EQ((Position{traveller.x(), traveller.y(), traveller.z()}), (Position{3, -4, 1}));

  Do([&] {
    Spawn("gate", At(3, -4, 1));
    EXPECT_OK(core().travel.Arrive(sent[0]).status());
  });
  EXPECT_THAT(sent, SizeIs(1));
}

TEST_F(Standard, APortalToItsOwnDungeonIsAMoveAndAMarkerWinsOverCoordinates) {
  const CapturedLog log;
  Do([&] {
    Spawn("hatch", At(1));
    const GameObject walker = Make();
    EXPECT_TRUE(walker.Move(At(1)));
    EXPECT_EQ(walker.place(), At(2, 2));
    Make({"Marker"}, At(7));
    Spawn("landing", At(-70, 0, -1));
    EXPECT_TRUE(walker.Move(At(1)));
    EXPECT_EQ(walker.place(), At(-70, 0, -1));
  });
  EXPECT_THAT(log.lines(), ElementsAre(HasSubstr("\"landing\"")));
  EXPECT_THAT(sent, IsEmpty());
}

TEST_F(Standard, ContainerAndPortableBindOnlyPlayers) {
  Do([&] {
    const GameObject player = Make(), purse = Spawn("purse"), anvil = Make();
    const GameObject coin = Make({"Portable"}), gem = Make({"Portable"});
    EXPECT_THAT(Carry(player, anvil, Place::Inside(purse)), IsRefusal("Portable"));
    EXPECT_THAT(Carry(player, coin, Place::Inside(anvil)), IsRefusal("no Container"));
    EXPECT_OK(Carry(player, coin, Place::Inside(purse)));
    EXPECT_THAT(Carry(player, gem, Place::Inside(purse)), IsRefusal("Container of purse"));
    EXPECT_TRUE(anvil.Move(Place::Inside(purse), Cause::kAdmin));
    EXPECT_OK(Carry(player, coin, kOrigin));
  });
}

TEST_F(Standard, WanderStepsToEachOfFourSidesAtItsOwnPace) {
  std::multiset<Position> steps;
  On<Moved>("Ear", kWholeDungeon, [&](const PropertyRef&, const Moved& move) {
    const Position from = move.from.position(), to = move.to.position();
    steps.insert({to.x - from.x, to.y - from.y, to.z - from.z});
  });
  Do([&] { EXPECT_OK(Spawn("rat").Add("Ear")); });
  RunFor(50s);
  EXPECT_THAT(steps, SizeIs(100));
  EXPECT_EQ(std::set(steps.begin(), steps.end()),
            (std::set<Position>{{-1, 0}, {0, -1}, {0, 1}, {1, 0}}));
  proto::Wander slower;
  slower.set_every_ms(5000);
  Do([&] { EXPECT_OK(core().Objects().at(0).Add<Wander>(slower)); });
  RunFor(50s);
  EXPECT_THAT(steps, SizeIs(110));
}

TEST_F(Standard, NameGraphicAndOpaqueAreSavedAndStopNobody) {
  proto::Name name;
  name.set_text("Nebel 霧");
  proto::Graphic graphic;
  graphic.set_glyph("░");
  graphic.set_color("#9af");
  Do([&] {
    const GameObject fog = Make({"Opaque"}, At(1));
    EXPECT_OK(fog.Add<Name>(name));
    EXPECT_OK(fog.Add<Graphic>(graphic));
  });
  Restart();
  Do([&] {
    const GameObject fog = core().Objects().at(0);
    EXPECT_EQ(fog.Get<Name>()->text(), name.text());
    EXPECT_EQ(fog.Get<Graphic>()->glyph(), graphic.glyph());
    EXPECT_EQ(Graphic::ParseColor(fog.Get<Graphic>()->color()), 0x99AAFF);
    EXPECT_TRUE(fog.Get<Opaque>());
    EXPECT_TRUE(Make().Move(At(1)));
  });
}

TEST_F(Standard, UnsoundValuesAreRefusedAndAddNothing) {
  proto::Graphic glyph, color;
  glyph.set_glyph("ab");
  color.set_color("gren");
  proto::Portal outside, far;
  outside.set_dungeon("../elsewhere");
  far.add_at(0);
  far.add_at(limits::kMaxCoordinate + 1);
  proto::Wander restless;
  restless.set_every_ms(0);
  Do([&] {
    const GameObject object = Make();
    const std::string before = Dump();
    EXPECT_THAT(object.Add<Graphic>(glyph), IsRefusal("one printable character"));
    EXPECT_THAT(object.Add<Graphic>(color), IsRefusal("green"));
    EXPECT_FALSE(object.Add<Portal>(outside).ok());
    EXPECT_THAT(object.Add<Portal>(far), IsRefusal("past the limit"));
    EXPECT_THAT(object.Add<Wander>(restless), IsRefusal("every_ms"));
    EXPECT_EQ(Dump(), before);
  });
}

}  // namespace
}  // namespace realmkeep
