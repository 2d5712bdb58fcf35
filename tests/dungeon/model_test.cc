// Property-based tests. A case is a list of seeds, each of which decides one activation with all
// that its handlers do. RC_PARAMS="seed=N max_success=N" runs other cases, or more.

#include <rapidcheck.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "dungeon/save/blueprint.h"
#include "tests/dungeon/script/scripted.h"

namespace realmkeep {
namespace {

using Seeds = std::vector<uint64_t>;

// Well short of the nesting limit, which would cut chains off.
constexpr int kMaxDepth = 4;

void ForAllSeeds(const std::function<void(const Seeds&)>& property) {
  setenv("RC_PARAMS", "seed=1 max_success=150", /*overwrite=*/0);
  EXPECT_TRUE(rc::check([&] {
    const auto seed = rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<uint64_t>()));
    property(*rc::gen::container<Seeds>(seed));
  }));
}

// Few enough for objects to meet, and on both sides of a chunk's corner.
Position AnyCell(Random& dice) {
  const auto any = [&] { return static_cast<int32_t>(dice.Below(4)) - 2; };
  return {any(), any(), dice.Below(8) == 0 ? -1 : 0};
}

// What a dungeon should hold, kept in the plainest way.
class Model {
 public:
  static constexpr int kNone = -1;

  struct Spot {
    bool operator==(const Spot&) const = default;

    int holder = kNone;
    Position cell;
  };

  struct Thing {
    Spot spot;
    // Orders the things in one spot.
    int stamp = 0;
    std::set<std::string> properties;
    int hp = 0;
    int prototype_hp = 0;
    bool exists = false;
    bool removing = false;
    bool leaving = false;
  };

  int size() const { return static_cast<int>(things.size()); }

  Position CellOf(Spot spot) const {
    return spot.holder == kNone ? spot.cell : CellOf(things[spot.holder].spot);
  }

  bool IsWithin(int thing, int root) const {
    return thing != kNone && (thing == root || IsWithin(things[thing].spot.holder, root));
  }

  bool Has(int thing, const std::string& property) const {
    return things[thing].exists && things[thing].properties.contains(property);
  }

  bool Stays(int thing) const { return things[thing].exists && !things[thing].removing; }

  std::vector<int> ThingsIn(Spot spot) const {
    std::vector<int> found;
    for (int i = 0; i < size(); ++i) {
      if (things[i].exists && things[i].spot == spot) found.push_back(i);
    }
    std::ranges::sort(found, {}, [&](int i) { return things[i].stamp; });
    return found;
  }

  // With no `to`, the thing is to leave the dungeon.
  MoveResult::Outcome Judge(int thing, Spot from, std::optional<Spot> to) const {
    if (!Stays(thing)) return MoveResult::kGone;
    if (things[thing].spot != from) return MoveResult::kOvertaken;
    if (!to) return things[thing].leaving ? MoveResult::kOvertaken : MoveResult::kMoved;
    if (to->holder == kNone) return MoveResult::kMoved;
    if (!things[to->holder].exists) return MoveResult::kNoSuchPlace;
    if (IsWithin(to->holder, thing)) return MoveResult::kIntoItself;
    return Stays(to->holder) ? MoveResult::kMoved : MoveResult::kNoSuchPlace;
  }

  void Put(int thing, Spot spot) {
    things[thing].spot = spot;
    things[thing].stamp = ++stamps_;
    things[thing].leaving = false;
  }

  // Returns how many things went.
  int Erase(int root) {
    int count = 0;
    for (int i = 0; i < size(); ++i) {
      if (IsWithin(i, root) && std::exchange(things[i].exists, false)) ++count;
    }
    return count;
  }

  std::vector<Thing> things;

 private:
  int stamps_ = 0;
};

// Does each step to a dungeon and to a Model, from handlers too, and notes where they differ.
class Lockstep : private Sandbox {
 public:
  Lockstep() {
    prototypes["orc"] = {{"Far", ""}, {"Stats", "hp: 5"}};
    for (const auto& [name, range] : ranges_) {
      On<Moving>(name, range, [this, name](const PropertyRef& self, const Moving&) {
        Hear(self, name);
        chain_->cancelled = dice_.Below(10) == 0;
        return chain_->cancelled ? Verdict::kCancel : Verdict::kAllow;
      });
      On<Moved>(name, range, [this, name](const PropertyRef& self, const Moved&) {
        if (chain_->conclude) std::exchange(chain_->conclude, nullptr)();
        Hear(self, name);
      });
      On<Removing>(name, range,
                   [this, name](const PropertyRef& self, const Removing&) { Hear(self, name); });
    }
    On<Added>("Near", kOwnObject, [this](const PropertyRef&, const Added&) { MaybeStep(); });
  }

  // Returns the first difference; empty if there is none.
  std::string Run(uint64_t seed) {
    dice_ = Random(seed);
    Do([&] {
      for (int i = 0; i < 3; ++i) Step();
    });
    int departed = 0;
    for (int i = 0; i < model_.size(); ++i) {
      if (model_.things[i].leaving) departed += model_.Erase(i);
    }
    for (const proto::Delivery& delivery : std::exchange(sent, {})) {
      departed -= delivery.traveller().blueprint().objects_size();
    }
    Check(departed == 0, "the number of travellers");
    if (dice_.Below(2) == 0) Commit();
    if (dice_.Below(20) == 0) Reload();
    Do([&] { Compare(); });
    return difference_;
  }

 private:
  using Spot = Model::Spot;
  using Hearer = std::pair<int, std::string>;

  // The event that is being raised.
  struct Chain {
    // Who has yet to hear it, and whether they have been absent since it was raised.
    std::map<Hearer, bool> waiting;
    int range = 0;
    bool cancelled = false;
    // Makes the model's move, at the first sign that Moving is over.
    std::function<void()> conclude;
  };

  // A dungeon swallows what its handlers throw, so they cannot assert.
  void Check(bool agrees, std::string_view what) {
    if (!agrees && difference_.empty()) difference_ = what;
  }

  void Reload() {
    std::vector<ObjectId> ids;
    Do([&] {
      for (const GameObject object : objects_) ids.push_back(object.id());
    });
    Restart();
    Do([&] {
      for (size_t i = 0; i < ids.size(); ++i) objects_[i] = core().Find(ids[i]);
    });
  }

  Place PlaceOf(Spot spot) const {
    return spot.holder == Model::kNone ? Place(spot.cell) : Place::Inside(objects_[spot.holder]);
  }

  // Now and then one that is gone.
  int AnyThing() {
    int thing = 0;
    for (int tries = 0; tries < 6; ++tries) {
      thing = static_cast<int>(dice_.Below(objects_.size()));
      if (model_.things[thing].exists) break;
    }
    return thing;
  }

  Spot AnySpot() {
    const bool inside = !objects_.empty() && dice_.Below(3) == 0;
    return inside ? Spot{.holder = AnyThing()} : Spot{.cell = AnyCell(dice_)};
  }

  void Expect(Position a, Position b) {
    *chain_ = {};
    for (int i = 0; i < model_.size(); ++i) {
      for (const auto& [name, range] : ranges_) {
        if (!model_.Has(i, name)) continue;
        const Position at = model_.CellOf(model_.things[i].spot);
        for (const Position end : {a, b}) {
          const int distance = std::max(std::abs(at.x - end.x), std::abs(at.y - end.y));
          if (at.z == end.z && distance <= range) chain_->waiting[{i, name}] = false;
        }
      }
    }
  }

  void Hear(const PropertyRef& self, const std::string& name) {
    const int thing = std::ranges::find(objects_, self.object()) - objects_.begin();
    Check(chain_->waiting.erase({thing, name}) == 1 && model_.Has(thing, name), "who heard");
    Check(!chain_->cancelled, "an event went on after its cancel");
    Check(std::exchange(chain_->range, ranges_.at(name)) <= ranges_.at(name), "order of ranges");
    MaybeStep();
    for (auto& [hearer, absent] : chain_->waiting) {
      absent = absent || !model_.Has(hearer.first, hearer.second);
    }
  }

  void CheckAllHeard() {
    for (const auto& [hearer, absent] : chain_->waiting) {
      Check(absent || chain_->cancelled, "a subscriber did not hear");
    }
  }

  void MaybeStep() {
    if (depth_ < kMaxDepth && dice_.Below(4) == 0) Step();
  }

  void Step() {
    const uint64_t kind = objects_.empty() ? 0 : dice_.Below(16);
    const int thing = objects_.empty() ? Model::kNone : AnyThing();
    Chain chain;
    Chain* const outer = std::exchange(chain_, &chain);
    ++depth_;
    if (kind < 3) {
      Spawn(AnySpot());
    } else if (kind < 8) {
      Move(thing, AnySpot());
    } else if (kind < 11) {
      Toggle(thing, Names{"Near", "Far", "Stats"}[kind - 8]);
    } else if (kind == 11) {
      Edit(thing);
    } else if (kind == 12) {
      Remove(thing);
    } else if (kind == 13) {
      Move(thing, dice_.Below(2) == 0 ? std::nullopt : std::optional(AnySpot()));
    } else if (depth_ < kMaxDepth) {
      StepInSavepoint(/*keep=*/kind == 14);
    }
    CheckAllHeard();
    --depth_;
    chain_ = outer;
  }

  void Spawn(Spot spot) {
    const bool orc = dice_.Below(2) == 0;
    const auto made = core().Spawn(orc ? "orc" : "", PlaceOf(spot));
    Check(made.ok() == (spot.holder == Model::kNone || model_.Stays(spot.holder)), "a spawn");
    if (!made.ok()) return;
    objects_.push_back(*made);
    Model::Thing& thing = model_.things.emplace_back(Model::Thing{.exists = true});
    if (orc) thing.properties = {"Far", "Stats"};
    thing.hp = thing.prototype_hp = orc ? 5 : 0;
    model_.Put(model_.size() - 1, spot);
  }

  void Move(int thing, std::optional<Spot> to) {
    const Spot from = model_.things[thing].spot;
    MoveResult::Outcome expected = model_.Judge(thing, from, to);
    if (expected == MoveResult::kMoved) {
      Expect(model_.CellOf(from), model_.CellOf(to.value_or(from)));
      chain_->conclude = [&] {
        CheckAllHeard();
        expected = chain_->cancelled ? MoveResult::kCancelled : model_.Judge(thing, from, to);
        *chain_ = {};
        if (expected != MoveResult::kMoved) return;
        model_.things[thing].leaving = true;
        if (!to) return;
        model_.Put(thing, *to);
        Expect(model_.CellOf(*to), model_.CellOf(*to));
      };
    }
    const GameObject object = objects_[thing];
    const MoveResult result = to ? object.Move(PlaceOf(*to)) : object.Transfer({"away"});
    if (chain_->conclude) std::exchange(chain_->conclude, nullptr)();
    Check(result.outcome() == expected, "the outcome of a move");
  }

  void Toggle(int thing, const std::string& name) {
    const GameObject object = objects_[thing];
    Model::Thing& modelled = model_.things[thing];
    if (modelled.properties.erase(name) == 1) return object.Get(name).Remove();
    modelled.properties.insert(name);
    if (name == "Stats") modelled.hp = modelled.prototype_hp;
    const bool exists = modelled.exists;
    Check(object.Add(name).ok() == exists, "the outcome of Add");
  }

  void Edit(int thing) {
    const int hp = model_.things[thing].hp = static_cast<int>(dice_.Below(6));
    if (const auto stats = objects_[thing].Get<Stats>()) stats.Edit().set_hp(hp);
  }

  void Remove(int thing) {
    const bool goes = model_.Stays(thing);
    if (goes) {
      model_.things[thing].removing = true;
      const Position at = model_.CellOf(model_.things[thing].spot);
      Expect(at, at);
    }
    const GameObject object = objects_[thing];
    object.Remove();
    if (goes) model_.Erase(thing);
  }

  void StepInSavepoint(bool keep) {
    const Model before = model_;
    Savepoint savepoint(core());
    for (int i = 0; i < 3; ++i) Step();
    if (keep) return savepoint.Keep();
    model_ = before;
    model_.things.resize(objects_.size());
  }

  std::vector<GameObject> ObjectsIn(Spot spot) const {
    std::vector<GameObject> found;
    for (const int thing : model_.ThingsIn(spot)) found.push_back(objects_[thing]);
    return found;
  }

  void Compare() {
    size_t count = 0;
    for (int i = 0; i < model_.size(); ++i) {
      const GameObject object = objects_[i];
      const Model::Thing& thing = model_.things[i];
      Check(static_cast<bool>(object) == thing.exists, "whether an object exists");
      if (!thing.exists) continue;
      ++count;
      const Position cell = model_.CellOf(thing.spot);
      Check(core().Find(object.id()) == object, "what an id finds");
      Check(object.place() == PlaceOf(thing.spot) && object.position() == cell, "a place");
      Check(object.children() == ObjectsIn({.holder = i}), "an object's contents");
      Check(core().ObjectsAt(cell) == ObjectsIn({.cell = cell}), "a cell's objects");
      for (const char* name : {"Near", "Far", "Stats"}) {
        Check(static_cast<bool>(object.Get(name)) == model_.Has(i, name), "the properties");
      }
      if (const auto stats = object.Get<Stats>()) Check(stats->hp() == thing.hp, "a field");
    }
    Check(core().object_count() == count && core().Objects().size() == count, "the count");
  }

  const std::map<std::string, int> ranges_ = {{"Near", 0}, {"Far", 1}};
  Model model_;
  // By the model's index.
  std::vector<GameObject> objects_;
  Random dice_{0};
  Chain* chain_ = nullptr;
  int depth_ = 0;
  std::string difference_;
};

TEST(AnyRun, AgreesWithASimpleModel) {
  ForAllSeeds([](const Seeds& seeds) {
    Lockstep lockstep;
    for (const uint64_t seed : seeds) {
      const std::string difference = lockstep.Run(seed);
      if (!difference.empty()) RC_FAIL("The model differs: " + difference);
    }
  });
}

// A dungeon whose handlers and timers change things at random. They draw on its saved random state
// and choose objects by their order, so that anything a restart disturbs changes the whole future.
class Bedlam : public Sandbox {
 public:
  Bedlam() {
    prototypes["imp"] = {{"Imp", ""}, {"Stats", "hp: 5 rolls: [1, 2]"}};
    prototypes["rat"] = {{"Wander", "every_ms: 20"}, {"Obstacle", ""}};
    contents["rat"] = {{"imp"}};
    React<Moving>("Imp", 0);
    React<Moved>("Imp", 1);
    React<Added>("Imp", kOwnObject);
    React<Removed>("Imp", kOwnObject);
    React<TimerFired>("Imp", kOwnObject);
    React<Departed>("Stats", kWholeDungeon);
    React<Removing>("Stats", 1);
    React<TimerFired>("Stats", kOwnObject);
  }

  void Run(uint64_t seed) {
    Random dice(seed);
    Do([&] {
      for (int i = 0; i < 2; ++i) Act(dice);
      for (const proto::Delivery& delivery : std::exchange(sent, {})) {
        EXPECT_OK(core().travel.Arrive(delivery).status());
      }
    });
    RunFor(Milliseconds(dice.Below(3) * 5));
  }

  // Ends the mischief, and lists the timers of objects that fire from now on.
  std::multiset<std::string> Listen(Duration duration) {
    listening_since_ = now;
    heard.clear();
    RunFor(duration);
    return {heard.begin(), heard.end()};
  }

 private:
  template <class Event>
  void React(const std::string& name, int range) {
    On<Event>(name, range, [this, name](const PropertyRef& self, const Event& event) {
      if (listening_since_) return NoteTimer(self, name, event);
      const std::vector all = core().Objects();
      heard.push_back(fmt::format("{} of {} heard {}", name,
                                  std::ranges::find(all, self.object()) - all.begin(),
                                  EventIdOf<Event>()));
      if (core().random().Below(5) == 0) Act(core().random());
    });
  }

  void NoteTimer(const PropertyRef& /*self*/, const std::string& /*name*/, const auto& /*other*/) {}
  void NoteTimer(const PropertyRef& self, const std::string& name, const TimerFired& timer) {
    if (self.object().is_cell()) return;
    heard.push_back(fmt::format("{} {}.{} at {}", self.object().id().ToString(), name, timer.name,
                                (now - *listening_since_).count()));
  }

  void Act(Random& dice) {
    if (depth_ == kMaxDepth) return;
    const std::vector all = core().Objects();
    const auto any = [&] { return all.empty() ? GameObject() : all[dice.Below(all.size())]; };
    const GameObject object = any();
    const Place place = dice.Below(3) == 0 ? Place::Inside(any()) : AnyCell(dice);
    const std::string name = dice.Below(2) == 0 ? "Imp" : "Stats";
    ++depth_;
    switch (dice.Below(14)) {
      case 0:
      case 1:
      case 2:
        if (all.size() > 20) break;
        core().Spawn(Names{"", "imp", "rat"}[dice.Below(3)], place).IgnoreError();
        break;
      case 3:
      case 4:
        object.Move(place);
        break;
      case 5:
        object.Remove();
        break;
      case 6:
        (dice.Below(4) == 0 ? core().Cell(place.position()) : object).Add(name).IgnoreError();
        break;
      case 7:
        object.Get(name).Remove();
        break;
      case 8:
      case 9:
        if (const auto stats = object.Get<Stats>()) Edit(stats, dice);
        break;
      case 10:
      case 11:
        // Round times, so that timers often fall due together.
        object.Get(name).StartTimer(std::to_string(dice.Below(2)),
                                    {Milliseconds(dice.Below(8) * 5),
                                     Milliseconds(dice.Below(3) * 15), dice.Below(2) == 0});
        break;
      case 12:
        object.Transfer({"away", place.position()});
        break;
      default: {
        Savepoint savepoint(core());
        for (int i = 0; i < 2; ++i) Act(dice);
        if (dice.Below(2) == 0) savepoint.Keep();
      }
    }
    --depth_;
  }

  static void Edit(Ref<test::Stats> stats, Random& dice) {
    const auto value = static_cast<int32_t>(dice.Below(6));
    switch (dice.Below(5)) {
      case 0:
        return stats.Edit().set_hp(value);
      case 1:
        return stats.Edit(test::Stats::kHpFieldNumber).set_hp(value);
      case 2:
        return stats.Edit().add_rolls(value);
      case 3:
        return stats.Edit().mutable_inner()->set_title(std::string(value, 'x'));
      default:
        return stats.Edit().Clear();
    }
  }

  int depth_ = 0;
  std::optional<Time> listening_since_;
};

TEST(AnyBlueprint, MakesAnExactCopy) {
  ForAllSeeds([](const Seeds& seeds) {
    Bedlam original, copy;
    for (const uint64_t seed : seeds) original.Run(seed);
    std::vector<std::pair<std::string, std::string>> travellers;
    original.Do([&] {
      for (const GameObject object : original.core().Objects()) {
        if (object.is_cell() || object.parent()) continue;
        travellers.emplace_back(original.BlueprintOf(object).SerializeAsString(),
                                original.Describe(object));
      }
    });
    for (const auto& [bytes, description] : travellers) {
      proto::Blueprint blueprint;
      RC_ASSERT(blueprint.ParseFromString(bytes));
      copy.Do([&] {
        const auto made = Materialize(copy.core().table, copy.core().funnel, blueprint,
                                      {copy.now, copy.now}, kOrigin);
        const GameObject object = copy.core().Handle(made.value().front());
        RC_ASSERT(copy.Describe(object) == description);
        RC_ASSERT(copy.BlueprintOf(object).SerializeAsString() == bytes);
      });
    }
    RC_ASSERT(copy.heard.empty());
    RC_ASSERT(copy.Listen(Milliseconds(70)) == original.Listen(Milliseconds(70)));
  });
}

// Does anything that a script can, and sets off native handlers and scripts that fail or do not.
constexpr const char* kTrickster = R"lua(
  realm.event("trick")
  local Trickster = realm.property("Trickster", { count = 0, notes = { {} }, friend = false })
  local function any(list) return list[math.random(#list)] end
  local function any_cell() return { math.random(-2, 1), math.random(-2, 1) } end
  local tricks = {
    function(self) self.count = self.count + 1 end,
    function(self, other) self.friend = other end,
    function(self, other) table.insert(self.notes[1], other) end,
    function(self) self:every(5 * math.random(4), any({ "a", "b" })) end,
    function(self) self:cancel("a") end,
    function() if #realm.objects() < 20 then realm.spawn(any({ "imp", "rat" }), any_cell()) end end,
    function(self, other) other:move(any({ any_cell(), self.object })) end,
    function(self, other) if other ~= self.object then other:remove() end end,
    function(_, other) other:add(any({ "Imp", "Stats", "Trickster" })) end,
    function(_, other) other:remove(any({ "Imp", "Stats", "Trickster" })) end,
    function(_, other) if other:get("Stats") then table.insert(other:get("Stats").rolls, 3) end end,
    function(_, other) other:transfer("away", any_cell()) end,
    function(self, other) if self.object.exists then self.object:send(other, "hello", self.notes) end end,
    function(self, other) realm.try(function() self.notes[2] = other other:remove("Imp") error() end) end,
    function(_, other) other:tell("Hello.") realm.emit("hello") end,
    function(_, other, depth) if depth < 2 then other:raise("trick", depth + 1) end end,
  }
  function Trickster:on_trick(depth, fails)
    for _ = 1, 6 do
      local all = realm.objects()
      if #all > 0 then any(tricks)(self, any(all), depth) end
    end
    if fails or (depth > 0 and math.random(2) == 1) then error("on purpose") end
  end
  function Trickster:on_message(topic) self:on_trick(0, topic == "fail") end
)lua";

TEST(AnyScript, ThatFailsLeavesTheDungeonAsItWas) {
  size_t changed_by_success = 0;
  ForAllSeeds([&](const Seeds& seeds) {
    Bedlam bedlam;
    AddScript(bedlam, kTrickster);
    for (const uint64_t seed : std::span(seeds).first(seeds.size() / 4)) {
      bedlam.Run(seed);
      GameObject trickster;
      bedlam.Do([&] { trickster = bedlam.Make({"Trickster"}); });
      const bool fails = seed % 2 == 0;
      const std::string before = bedlam.Snapshot();
      const auto traffic = std::tuple(bedlam.sent.size(), bedlam.posted.size());
      bedlam.outputs.clear();
      bedlam.Do([&] { trickster.Send(Letter{.topic = fails ? "fail" : ""}); });
      for (const std::string& failure : Take(bedlam, Output::kFailure)) {
        RC_ASSERT(failure.find("on purpose") != failure.npos);
      }
      if (!fails) {
        changed_by_success += bedlam.Snapshot() != before ? 1 : 0;
        continue;
      }
      RC_ASSERT(bedlam.Snapshot() == before);
      RC_ASSERT(std::tuple(bedlam.sent.size(), bedlam.posted.size()) == traffic);
      RC_ASSERT(bedlam.outputs.empty());
      if (seed % 8 == 0) bedlam.Restart();
      RC_ASSERT(bedlam.Snapshot() == before);
    }
  });
  EXPECT_GT(changed_by_success, 0);
}

TEST(AnyRun, IsTheSameWithRestartsAsWithout) {
  ForAllSeeds([](const Seeds& seeds) {
    Bedlam unbroken, restarted;
    for (const uint64_t seed : seeds) {
      unbroken.Run(seed);
      restarted.Run(seed);
      RC_ASSERT(restarted.TakeHeard() == unbroken.TakeHeard());
      if (seed % 2 == 0) restarted.Commit();
      if (seed % 15 != 0) continue;
      const std::string before = restarted.Snapshot();
      restarted.Restart();
      RC_ASSERT(restarted.Snapshot() == before);
    }
    RC_ASSERT(restarted.Snapshot(/*with_ids=*/false) == unbroken.Snapshot(/*with_ids=*/false));
  });
}

}  // namespace
}  // namespace realmkeep
