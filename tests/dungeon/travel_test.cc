#include "dungeon/objects/character.h"
#include "dungeon/rules/spawn.h"
#include "dungeon/save/blueprint.h"
#include "tests/dungeon/sandbox.h"

namespace realmkeep {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

class Transfers : public SandboxTest {};

TEST_F(Transfers, AreIntentsUntilTheActivationEnds) {
  std::vector<ObjectId> departed;
  On<Departed>("Ear", 0, [&](const PropertyRef&, const Departed& event) {
    EXPECT_EQ(event.dungeon, "away");
    EXPECT_FALSE(core().Find(event.traveller));
    departed.push_back(event.traveller);
  });
  ObjectId id;
  Do([&] {
    Make({"Ear"});
    const GameObject guest = Make();
    id = guest.id();
    EXPECT_TRUE(guest.Transfer({"away"}));
    Make({}, Place::Inside(guest));
    EXPECT_THAT(sent, IsEmpty());
  });
  EXPECT_EQ(sent.at(0).traveller().blueprint().objects_size(), 2);
  EXPECT_THAT(departed, ElementsAre(id));
  EXPECT_THAT(Saved().objects(), SizeIs(1));
}

TEST_F(Transfers, TheFirstWins) {
  Do([&] {
    const GameObject guest = Make();
    EXPECT_TRUE(guest.Transfer({"away", {1, 0}}));
    EXPECT_EQ(guest.Transfer({"away", {2, 0}}).outcome(), MoveResult::kOvertaken);
    EXPECT_EQ(guest.Park().outcome(), MoveResult::kOvertaken);
  });
  ASSERT_THAT(sent, SizeIs(1));
  EXPECT_EQ(sent[0].traveller().x(), 1);
}

TEST_F(Transfers, LapseIfTheObjectMovesOrGoes) {
  Do([&] {
    const GameObject moved = Make(), removed = Make(), resent = Make();
    for (const GameObject guest : {moved, removed, resent}) EXPECT_TRUE(guest.Transfer({"away"}));
    EXPECT_TRUE(moved.Move(At(1)));
    removed.Remove();
    EXPECT_TRUE(resent.Move(At(1)));
    EXPECT_TRUE(resent.Transfer({"away", {2, 0}}));
  });
  ASSERT_THAT(sent, SizeIs(1));
  EXPECT_EQ(sent[0].traveller().x(), 2);
  EXPECT_EQ(core().object_count(), 1);
}

TEST_F(Transfers, OfAHolderAndItsContentsSendEachObjectOnce) {
  for (const bool holder_first : {true, false}) {
    Do([&] {
      const GameObject bag = Make(), coin = Make({}, Place::Inside(bag));
      EXPECT_TRUE((holder_first ? bag : coin).Transfer({"away"}));
      EXPECT_TRUE((holder_first ? coin : bag).Transfer({"away"}));
    });
    int objects = 0;
    for (const proto::Delivery& delivery : std::exchange(sent, {})) {
      objects += delivery.traveller().blueprint().objects_size();
    }
    EXPECT_EQ(objects, 2);
    EXPECT_EQ(core().object_count(), 0);
  }
}

TEST_F(Transfers, CanBeCancelledLikeAnyMove) {
  On<Moving>("Anchor", 0, [](const PropertyRef&, const Moving& move) {
    return move.to == Place() ? Verdict::kCancel : Verdict::kAllow;
  });
  Do([&] { EXPECT_EQ(Make({"Anchor"}).Transfer({"away"}).veto().property, "Anchor"); });
  EXPECT_THAT(sent, IsEmpty());
}

TEST_F(Transfers, ARefusalLeavesTheObjectAsItWasAndSaysWhy) {
  On<TransferRefused>("Stats", 0, [&](const PropertyRef& self, const TransferRefused& event) {
    EXPECT_EQ(event.traveller, self.object());
    EXPECT_THAT(event.reason, IsRefusal("it is closed"));
    heard.emplace_back(event.dungeon);
  });
  std::string before;
  Do([&] {
    const GameObject guest = Make({"Stats"});
    guest.Get<Stats>().After(1s);
    Make({}, Place::Inside(guest));
    before = Dump();
    EXPECT_TRUE(guest.Transfer({"closed"}));
  });
  EXPECT_THAT(heard, ElementsAre("closed"));
  EXPECT_EQ(Snapshot(), before);
}

TEST_F(Transfers, AParkedObjectsTimersWait) {
  Note<TimerFired>("Stats", kOwnObject, "fired");
  Do([&] { Make({"Stats"}).Get<Stats>().After(10s); });
  RunFor(4s);
  Do([&] { EXPECT_TRUE(core().Objects().at(0).Park()); });
  RunFor(1h);
  Do([&] { EXPECT_OK(core().travel.Arrive(parked.at(0), {.zero = now}, {}).status()); });
  RunFor(6s - 1us);
  EXPECT_THAT(heard, IsEmpty());
  RunFor(1us);
  EXPECT_THAT(heard, ElementsAre("fired"));
}

// Travellers come from a second dungeon, which has the same properties.
class Arrival : public SandboxTest {
 protected:
  // Returns the id of the traveller, a bag with a coin in it.
  ObjectId Receive(const Destination& to, const std::function<void(GameObject)>& pack = nullptr) {
    abroad_.properties = properties;
    ObjectId id;
    abroad_.Do([&] {
      const GameObject bag = abroad_.Make({"Stats"});
      abroad_.Make({}, Place::Inside(bag));
      if (pack) pack(bag);
      id = bag.id();
      EXPECT_TRUE(bag.Transfer({"away", to.at, to.landmark, to.inside}));
    });
    heard.clear();
    Do([&] { EXPECT_EQ(core().travel.Arrive(abroad_.sent.back()).value(), 2); });
    return id;
  }

  Place PlaceOf(ObjectId id) {
    Place place;
    Do([&] { place = core().Find(id).place(); });
    return place;
  }

  Sandbox abroad_{DungeonId{2}};
};

TEST_F(Arrival, RaisesOnlyArrivedAndKeepsStateAndTimers) {
  Note<Added>("Stats", kOwnObject, "added");
  Note<Moving>("Stats", 0, "moving");
  Note<Moved>("Stats", 0, "moved");
  Note<Arrived>("Stats", 0, "arrived");
  Note<TimerFired>("Stats", kOwnObject, "fired");
  const ObjectId id = Receive({.at = {-5, 6, 1}}, [](GameObject bag) {
    bag.Get<Stats>().Edit().set_title("a\xFF");
    bag.Get<Stats>().Every(2s);
  });
  Restart();
  RunFor(5s);
  EXPECT_THAT(heard, ElementsAre("arrived", "fired", "fired"));
  EXPECT_EQ(PlaceOf(id), At(-5, 6, 1));
  Do([&] { EXPECT_EQ(core().Find(id).Get<Stats>()->title(), "a\uFFFD"); });
}

TEST_F(Arrival, TakesTheNearestFreeCellAndElseTheNamedOne) {
  constexpr int kRadius = limits::kMaxArrivalRadiusCells;
  Do([&] {
    for (int y = -kRadius; y <= kRadius; ++y) {
      for (int x = -kRadius; x <= kRadius; ++x) Make({"Obstacle"}, At(x, y));
    }
  });
  EXPECT_EQ(PlaceOf(Receive({})), kOrigin);
  Do([&] {
    for (const Position gap : {Position{-3, -3}, Position{2, 1}}) core().ObjectsAt(gap)[0].Remove();
  });
  EXPECT_EQ(PlaceOf(Receive({})), At(2, 1));
}

TEST_F(Arrival, ACrowdDoesNotPushACharacterThroughAWall) {
  prototypes["solid"] = {{"Obstacle", ""}};
  Build({.bounds = Bounds{0, 0, 5, 0}});
  Names cells;
  Do([&] {
    Make({"Obstacle"}, At(3));
    for (uint64_t serial = 0; serial < 4; ++serial) {
      const ObjectId id = ObjectId::Mint(kBirthplaceOfCharacters, 1, serial);
      const GameObject character = SpawnWithId(core(), "solid", id, {2, 0}).value();
      core().travel.Usher(character);
      cells.push_back(character.position().ToString());
    }
  });
  EXPECT_THAT(cells, testing::ElementsAre("2,0,0", "1,0,0", "0,0,0", "2,0,0"));
}

TEST_F(Arrival, StaysWithinTheBounds) {
  Build({.bounds = Bounds{0, 0, 4, 0}});
  EXPECT_EQ(PlaceOf(Receive({.at = {90, -7}})), At(4));
  Do([&] { Make({"Obstacle"}, At(4)); });
  EXPECT_EQ(PlaceOf(Receive({.at = {90, -7}})), At(3));
}

TEST_F(Arrival, PrefersAHolderThenALandmark) {
  prototypes["landing"] = abroad_.prototypes["landing"] = {{"Marker", "name: 'landing'"}};
  ObjectId chest;
  Do([&] {
    EXPECT_OK(core().Spawn("landing", At(30)).status());
    chest = Make({}, At(60)).id();
  });
  const Destination to{.at = {1, 1}, .landmark = "landing", .inside = chest};
  const GameObject holder = PlaceOf(Receive(to)).holder();
  Do([&] {
    EXPECT_EQ(holder.id(), chest);
    holder.Remove();
  });
  EXPECT_EQ(PlaceOf(Receive(to)), At(30));
}

TEST_F(Arrival, TheDirectoryForgetsThoseWhoComeHomeOrDieAbroad) {
  const ObjectId id = Receive({});
  Do([&] {
    const Savepoint undone(core());
    core().Find(id).Remove();
  });
  Do([&] { EXPECT_TRUE(core().Find(id).Transfer({"away"})); });
  EXPECT_THAT(forgotten, IsEmpty());
  abroad_.Do([&] { EXPECT_OK(abroad_.core().travel.Arrive(sent.at(0)).status()); });
  EXPECT_THAT(abroad_.forgotten, ElementsAre(id, testing::_));

  const ObjectId doomed = Receive({});
  Do([&] {
    core().Find(doomed).Remove();
    Make().Remove();
  });
  EXPECT_THAT(forgotten, ElementsAre(doomed, testing::_));
}

TEST_F(Arrival, AnUnsoundBlueprintMakesNothing) {
  proto::Blueprint sound;
  Do([&] {
    const GameObject bag = Make();
    Make({"Stats"}, Place::Inside(bag)).Get<Stats>().After(1s);
    sound = BlueprintOf(bag);
    bag.Remove();
  });
  const std::function<void(proto::Object&)> flaws[] = {
      [](proto::Object& coin) { coin.clear_parent(); },
      [](proto::Object& coin) { coin.set_parent(1); },
      [](proto::Object& coin) { coin.set_cell(true); },
      [](proto::Object& coin) { coin.set_prototype(99); },
      [&](proto::Object& coin) { coin.set_id_low(sound.objects(0).id_low()); },
      [](proto::Object& coin) { coin.mutable_patches(0)->set_type(99); },
      [](proto::Object& coin) { coin.mutable_timers(0)->set_due_us(INT64_MAX); },
  };
  for (const auto& flaw : flaws) {
    proto::Blueprint blueprint = sound;
    flaw(*blueprint.mutable_objects(1));
    Do([&] {
      EXPECT_FALSE(Materialize(core().table, core().funnel, blueprint, realm_time(), kOrigin).ok());
    });
    EXPECT_EQ(core().object_count(), 0);
  }
  Do([&] {
    EXPECT_OK(Materialize(core().table, core().funnel, sound, realm_time(), kOrigin).status());
  });
}

}  // namespace
}  // namespace realmkeep
