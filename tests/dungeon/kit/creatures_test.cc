// Health, effects, speech, pursuit and spawners.

#include <set>

#include "dungeon/kit/attributes.h"
#include "dungeon/kit/doors.h"
#include "dungeon/kit/effects.h"
#include "dungeon/kit/equipment.h"
#include "dungeon/kit/health.h"
#include "dungeon/kit/pursuit.h"
#include "dungeon/kit/spawner.h"
#include "dungeon/kit/speech.h"
#include "dungeon/kit/wear.h"
#include "dungeon/properties/standard.h"
#include "tests/dungeon/kit/kit_test.h"

namespace realmkeep::kit {
namespace {

using std::chrono::seconds;
using testing::ElementsAre;
using testing::IsEmpty;

class Creatures : public KitTest {
 protected:
  Creatures() {
    prototypes["rat"] = {{"Health", "points: 15"}, {"Obstacle", ""}};
    prototypes["wolf"] = {{"Chase", "every_ms: 1000 strikes: true"}, {"Obstacle", ""}};
    prototypes["deer"] = {{"Flee", "every_ms: 1000 sight: 4"}};
    prototypes["nest"] = {{"Spawner", "prototype: 'rat' count: 3 radius: 2 every_ms: 1000"}};
    Witness<Hurt>([](auto& hurt) { return fmt::format("hurt {}", hurt.amount); });
    Witness<Died>([](auto& death) { return fmt::format("died by {}", death.killer.prototype()); });
    Witness<Caught>([](auto&) { return "caught"; });
    Witness<EffectStarted>([](auto& start) { return fmt::format("+{}", start.effect); });
    Witness<EffectEnded>(
        [](auto& end) { return fmt::format("-{}{}", end.effect, end.expired ? " expired" : ""); });
    On<Hurting>("Ward", 0, [](const PropertyRef&, const Hurting&) { return Verdict::kCancel; });
    On<Moving>("Glue", 0, [](const PropertyRef& self, const Moving& move) {
      return move.mover == self.object() ? Verdict::kCancel : Verdict::kAllow;
    });
    On<Died>("Phoenix", 0,
             [](const PropertyRef& self, const Died&) { EXPECT_OK(Revive(self.object())); });
    Do([&] {
      Make({"Witness"}, At(50));
      hero_ = Spawn("hero");
    });
  }

  // As an activation of its own.
  GameObject Add(std::string_view prototype, const Place& place) {
    GameObject object;
    Do([&] { object = Spawn(prototype, place); });
    return object;
  }

  std::vector<GameObject> Rats() {
    std::vector<GameObject> rats;
    Do([&] {
      rats = core().Objects();
      std::erase_if(rats, [](GameObject object) { return object.prototype() != "rat"; });
    });
    return rats;
  }

  Position Where(GameObject object) {
    Position at;
    Do([&] { at = object.position(); });
    return at;
  }

  GameObject hero_;
};

TEST_F(Creatures, DeathDropsAllAndRemovesTheBody) {
  Do([&] {
    const GameObject rat = Spawn("rat", At(1)), coin = Give(rat, "coin");
    EXPECT_OK(Damage(rat, 4));
    EXPECT_OK(Heal(rat, 100));
    EXPECT_OK(Damage(rat, INT64_MAX, hero_));
    EXPECT_FALSE(rat);
    EXPECT_EQ(coin.place(), At(1));
  });
  EXPECT_THAT(heard, ElementsAre("hurt 4", "hurt 15", "died by hero"));
}

TEST_F(Creatures, ABodyStaysIfSomethingInItWillNotDrop) {
  Do([&] {
    const GameObject rat = Spawn("rat"), stuck = Make({"Glue"}, Place::Inside(rat));
    EXPECT_OK(Damage(rat, 15));
    EXPECT_TRUE(stuck);
    EXPECT_TRUE(IsDead(rat));
  });
}

TEST_F(Creatures, HandlersCanCancelDamageAndReviveTheDead) {
  Do([&] {
    const GameObject rat = Spawn("rat", At(1));
    EXPECT_OK(rat.Add("Phoenix"));
    EXPECT_OK(Damage(rat, 15));
    EXPECT_OK(rat.Add("Ward"));
    EXPECT_THAT(Damage(rat, 5), IsRefusal("unharmed"));
    EXPECT_EQ(rat.Get<Health>()->points(), 15);
  });
}

TEST_F(Creatures, OneThatOptsOutOfRemovalLiesStillUntilRevived) {
  Do([&] {
    EXPECT_OK(hero_.Add("Wander"));
    EXPECT_OK(Set<Health>(hero_, "points: 0"));
    EXPECT_THAT(Damage(hero_, 1), IsRefusal("is dead"));
    EXPECT_THAT(Strike(hero_, Spawn("rat", At(1))), IsRefusal("you are dead"));
  });
  EXPECT_THAT(heard, ElementsAre("died by "));
  EXPECT_FALSE(HasTimers());
  Do([&] { EXPECT_OK(Revive(hero_)); });
  EXPECT_TRUE(HasTimers());
}

TEST_F(Creatures, AStrikeSetsAttackAgainstDefenseAndWearsTheWeapon) {
  Do([&] {
    const GameObject rat = Spawn("rat", At(1)), sword = Give(hero_, "sword");
    EXPECT_OK(SetBaseAttribute(rat, "defense", 2));
    EXPECT_OK(Equip(hero_, sword));
    for (int i = 0; i < 3; ++i) EXPECT_OK(Strike(hero_, rat));
    EXPECT_THAT(Strike(hero_, Spawn("rat", At(2))), IsRefusal("out of reach"));
  });
  EXPECT_THAT(heard, ElementsAre("hurt 4", "hurt 4", "hurt 1"));
}

TEST_F(Creatures, AnEffectCountsUntilItExpiresAcrossRenewalAndRestart) {
  ObjectId id;
  Do([&] {
    id = hero_.id();
    EXPECT_OK(ApplyEffect(hero_, "rage", 3000, "attack", 1));
  });
  RunFor(seconds(2));
  Do([&] { EXPECT_OK(ApplyEffect(hero_, "rage", 3000, "attack", 5)); });
  Restart();
  RunFor(seconds(2));
  Do([&] { EXPECT_EQ(AttributeOf(core().Find(id), "attack"), 7); });
  RunFor(seconds(1));
  Do([&] { EXPECT_EQ(AttributeOf(core().Find(id), "attack"), 2); });
  EXPECT_THAT(heard, ElementsAre("+rage", "-rage expired"));
}

TEST_F(Creatures, AnEffectAnnouncesItsEndHoweverItEnds) {
  const std::function<void(GameObject)> ways[] = {
      [](GameObject rat) { EXPECT_OK(EndEffect(rat, "rage")); },
      [](GameObject rat) { EXPECT_OK(Set<Effects>(rat, "active { key: 'calm' value {} }")); },
      [](GameObject rat) { EXPECT_OK(Set<Health>(rat, "points: 0 remove_on_death: false")); },
      [](GameObject rat) { rat.Get<Effects>().Remove(); }, [](GameObject rat) { rat.Remove(); }};
  for (const auto& end : ways) {
    SCOPED_TRACE(&end - ways);
    Do([&] {
      const GameObject rat = Spawn("rat");
      EXPECT_OK(ApplyEffect(rat, "rage", 1000));
      end(rat);
    });
    EXPECT_FALSE(HasTimers());
    EXPECT_EQ(std::ranges::count(TakeHeard(), "-rage"), 1);
  }
}

TEST_F(Creatures, EffectsEndInTheOrderOfTheirNames) {
  Do([&] {
    for (const char* name : {"d", "b", "a", "c"}) EXPECT_OK(ApplyEffect(hero_, name, 0));
    EXPECT_THAT(ApplyEffect(hero_, "e", INT64_MAX), IsRefusal("at most"));
    TakeHeard();
    hero_.Remove();
  });
  EXPECT_THAT(heard, ElementsAre("-a", "-b", "-c", "-d"));
}

TEST_F(Creatures, SpeechReachesListenersInRangeAndStaysText) {
  Do([&] {
    Make({"Listener"}, At(8));
    Make({"Listener"}, At(9));
    EXPECT_OK(Say(hero_, "hi\x1b"));
    EXPECT_THAT(Say(hero_, std::string(2000, 'a')), IsRefusal("too long"));
  });
  EXPECT_THAT(TakeTold(), ElementsAre(testing::StrCaseEq("hero says: hi\\x1b")));
}

TEST_F(Creatures, AChaserSleepsUntilItSeesATargetAndThenCatchesIt) {
  Add("wall", At(2));
  const GameObject wolf = Add("wolf", At(4));
  EXPECT_FALSE(HasTimers());
  Do([&] { hero_.Move(At(4, 4)); });
  RunFor(seconds(4));
  EXPECT_EQ(Where(wolf), (Position{4, 3}));
  EXPECT_THAT(heard, ElementsAre("caught", "hurt 1"));
  Do([&] { hero_.Move(At(30)); });
  RunFor(seconds(1));
  EXPECT_FALSE(HasTimers());
}

TEST_F(Creatures, AChaseGoesRoundObstaclesAndOutlastsARestart) {
  Do([&] {
    for (int y = -1; y <= 1; ++y) Make({"Obstacle"}, At(2, y));
  });
  Add("wolf", At(3));
  RunFor(seconds(2));
  Restart();
  RunFor(seconds(5));
  EXPECT_THAT(heard, ElementsAre("caught", "hurt 1"));
  RunFor(seconds(30));
  EXPECT_EQ(heard.back(), "died by wolf");
  EXPECT_FALSE(HasTimers());
}

TEST_F(Creatures, AChaserNoticesAnOpenedDoorAndItsOwnMove) {
  GameObject door;
  Do([&] { door = Make({"Door"}, At(1)); });
  const GameObject behind = Add("wolf", At(3)), far = Add("wolf", At(0, 9));
  EXPECT_FALSE(HasTimers());
  Do([&] {
    EXPECT_OK(Open(hero_, door));
    EXPECT_EQ(behind.Get<Chase>()->target(), hero_.id().ToString());
    EXPECT_EQ(far.Get<Chase>()->target(), "");
    far.Move(At(0, 8));
    EXPECT_EQ(far.Get<Chase>()->target(), hero_.id().ToString());
  });
}

TEST_F(Creatures, AChaserNoticesAnArrival) {
  Do([&] { hero_.Park(); });
  Add("wolf", At(3));
  EXPECT_FALSE(HasTimers());
  Do([&] { EXPECT_OK(core().travel.Arrive(parked.at(0), realm_time(), {}).status()); });
  EXPECT_TRUE(HasTimers());
}

TEST_F(Creatures, WanderRestsDuringAChaseEvenIfEdited) {
  const GameObject wolf = Add("wolf", At(20));
  Do([&] {
    EXPECT_OK(Set<Wander>(wolf, "every_ms: 10"));
    hero_.Move(At(14));
  });
  for (int x = 19; x >= 15; --x) {
    RunFor(seconds(1));
    ASSERT_EQ(Where(wolf), (Position{x, 0}));
    Do([&] { EXPECT_OK(Set<Wander>(wolf, "every_ms: 10")); });
  }
  Do([&] { hero_.Remove(); });
  RunFor(seconds(1));
  EXPECT_LE(core().timers.next_due(), now + Milliseconds(10));
}

TEST_F(Creatures, AFleerRunsOutOfSightAndThenRests) {
  const GameObject deer = Add("deer", At(1));
  RunFor(seconds(10));
  EXPECT_EQ(Where(deer), (Position{5, 0}));
  EXPECT_FALSE(HasTimers());
}

TEST_F(Creatures, FleeingWinsOverChasing) {
  const GameObject wolf = Add("wolf", At(2));
  Do([&] { EXPECT_OK(Set<Flee>(wolf, "every_ms: 1000")); });
  RunFor(seconds(3));
  EXPECT_EQ(Where(wolf), (Position{5, 0}));
}

TEST_F(Creatures, ASpawnerReplacesWhatIsLostAndRestsWhileFull) {
  Add("nest", At(20));
  RunFor(Milliseconds(1));
  const std::function<void(GameObject)> ways[] = {
      [](GameObject rat) { EXPECT_OK(Damage(rat, 99)); },
      [](GameObject rat) { rat.Transfer({"away"}); }, [](GameObject rat) { rat.Park(); },
      [](GameObject rat) { rat.Remove(); }};
  for (const auto& lose : ways) {
    SCOPED_TRACE(&lose - ways);
    Restart();
    const std::vector<GameObject> rats = Rats();
    ASSERT_EQ(rats.size(), 3);
    EXPECT_LE(std::abs(Where(rats[0]).x - 20), 2);
    EXPECT_FALSE(HasTimers());
    Do([&] {
      rats[0].Move(At(200));
      lose(rats[0]);
    });
    Restart();
    EXPECT_EQ(Rats().size(), 2);
    RunFor(seconds(1));
  }
  EXPECT_EQ(Rats().size(), 3);
}

TEST_F(Creatures, ASpawnerReplacesBodiesAndCaptivesButNotOneThatFailedToLeave) {
  Add("nest", At(20));
  RunFor(Milliseconds(1));
  const std::vector<GameObject> rats = Rats();
  const auto after = [&](const std::function<void()>& work) {
    Do(work);
    RunFor(seconds(5));
    return Rats().size();
  };
  EXPECT_EQ(after([&] { rats[0].Transfer({"closed"}); }), 3);
  EXPECT_EQ(after([&] { rats[1].Move(Place::Inside(hero_)); }), 4);
  EXPECT_EQ(after([&] { EXPECT_OK(Set<Health>(rats[2], "points: 0 remove_on_death: false")); }), 5);
}

TEST_F(Creatures, ASpawnerWaitsForAFreeCell) {
  const GameObject nest = Add("nest", At(0));
  Do([&] { EXPECT_OK(Set<Spawner>(nest, "radius: 0")); });
  RunFor(seconds(5));
  EXPECT_THAT(Rats(), IsEmpty());
  Do([&] { hero_.Move(At(1)); });
  RunFor(seconds(5));
  EXPECT_EQ(Rats().size(), 1);
}

// Each makes a dungeon's tables of subscribers longer, whether or not its world uses the kit.
TEST(StandardProperties, ListenAtFewRanges) {
  std::set<std::pair<EventId, int>> audiences;
  const PropertyRegistry registry = StandardProperties();
  for (const PropertyDefinition& definition : registry.definitions()) {
    for (const Handler& handler : definition.handlers) {
      if (handler.range != kOwnObject) audiences.emplace(handler.event, handler.range);
    }
  }
  EXPECT_LE(audiences.size(), 19);
}

}  // namespace
}  // namespace realmkeep::kit
