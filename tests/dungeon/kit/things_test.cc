// Sight, paths, doors, and what can be carried.

#include <algorithm>
#include <deque>
#include <map>

#include "dungeon/kit/attributes.h"
#include "dungeon/kit/doors.h"
#include "dungeon/kit/equipment.h"
#include "dungeon/kit/inventory.h"
#include "dungeon/kit/paths.h"
#include "dungeon/kit/sight.h"
#include "dungeon/kit/stacks.h"
#include "dungeon/kit/wear.h"
#include "dungeon/properties/appearance.h"
#include "dungeon/properties/carrying.h"
#include "tests/dungeon/kit/kit_test.h"

namespace realmkeep::kit {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Terrain : public KitTest {
 protected:
  static constexpr int kSide = 9;

  // Calls `check` on random maps of growing density, with each cell and whether it is a wall.
  void ForRandomMaps(const std::function<void(const std::map<Position, bool>&)>& check) {
    Build({.bounds = Bounds{0, 0, kSide - 1, kSide - 1}});
    for (int seed = 0; seed < 12 && !HasFailure(); ++seed) {
      SCOPED_TRACE(seed);
      Do([&] {
        const Savepoint undo(core());
        Random random(seed);
        std::map<Position, bool> walls;
        for (int i = 0; i < kSide * kSide; ++i) {
          const Position cell{i % kSide, i / kSide};
          walls[cell] = random.Below(30) <= static_cast<uint64_t>(seed);
          if (walls[cell]) Spawn("wall", cell);
        }
        check(walls);
      });
    }
  }
};

TEST_F(Terrain, SightIsSymmetricAndCanSeeAgreesWithTheField) {
  ForRandomMaps([&](const std::map<Position, bool>& walls) {
    constexpr int kRadius = 7;
    std::map<Position, std::vector<Position>> views;
    for (const auto& [cell, wall] : walls) views[cell] = FieldOfView(core(), cell, kRadius);
    for (const auto& [a, a_is_wall] : walls) {
      for (const auto& [b, b_is_wall] : walls) {
        const bool seen = std::ranges::binary_search(views[a], b);
        ASSERT_EQ(CanSee(core(), a, b, kRadius), seen) << a.ToString() << " " << b.ToString();
        if (a_is_wall || b_is_wall) continue;
        ASSERT_EQ(std::ranges::binary_search(views[b], a), seen);
      }
    }
  });
}

TEST_F(Terrain, AWallIsSeenAndCastsAWideningShadow) {
  Do([&] {
    Spawn("wall", At(2));
    EXPECT_TRUE(CanSee(core(), {}, {2, 0}));
    EXPECT_FALSE(CanSee(core(), {}, {3, 0}));
    EXPECT_TRUE(CanSee(core(), {}, {3, 1}));
    EXPECT_FALSE(CanSee(core(), {}, {5, 1}));
    EXPECT_FALSE(CanSee(core(), {}, {0, 1, 1}));
  });
}

TEST_F(Terrain, TheRadiusOfViewIsClamped) {
  Do([&] {
    EXPECT_EQ(FieldOfView(core(), {}, INT64_MAX).size(), 65 * 65);
    EXPECT_THAT(FieldOfView(core(), {}, -1), ElementsAre(kOrigin));
    EXPECT_FALSE(CanSee(core(), {}, {33, 0}, 100));
    EXPECT_THAT(FieldOfView(core(), {INT32_MAX, 0}, 5), IsEmpty());
  });
}

TEST_F(Terrain, PathsAreWalkableAndAsShortAsAFloodFillSays) {
  ForRandomMaps([&](const std::map<Position, bool>& walls) {
    const Position start{4, 4};
    std::map<Position, size_t> steps{{start, 0}};
    for (std::deque<Position> queue{start}; !queue.empty(); queue.pop_front()) {
      for (const Position step : {Position{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
        const Position next = queue.front() + step;
        if (!walls.contains(next) || !steps.emplace(next, steps[queue.front()] + 1).second)
          continue;
        if (!walls.at(next)) queue.push_back(next);
      }
    }
    const GameObject walker = Make({}, start);
    for (const auto& [goal, is_wall] : walls) {
      const auto path = FindPath(walker, goal);
      ASSERT_EQ(path.ok(), steps.contains(goal)) << goal.ToString();
      if (!path.ok()) continue;
      EXPECT_EQ(path->size(), steps[goal]);
      Position at = start;
      for (const Position cell : *path) {
        EXPECT_EQ(std::abs(cell.x - at.x) + std::abs(cell.y - at.y), 1);
        EXPECT_TRUE(cell == goal || !walls.at(cell));
        at = cell;
      }
      EXPECT_EQ(at, goal);
    }
  });
}

TEST_F(Terrain, ASearchOnAnEndlessPlainGivesUp) {
  size_t asked = 0;
  On<Blocks>("Counter", kWholeDungeon, [&](const PropertyRef&, const Blocks&) { ++asked; });
  Do([&] {
    for (const Place& side : {At(4), At(6), At(5, 1), At(5, -1)}) Spawn("wall", side);
    EXPECT_THAT(FindPath(Make({"Counter"}), {5, 0}, INT64_MAX).status(), IsRefusal("no way"));
    EXPECT_LE(asked, limits::kMaxPathSearchCells);
  });
}

class Things : public KitTest {
 protected:
  Things() {
    prototypes["door"] = {{"Door", ""}, {"Graphic", "color: 'brown'"}};
    prototypes["gate"] = {{"Door", ""}, {"Lock", "key: 'brass'"}};
    prototypes["key"] = {{"Portable", ""}, {"Key", "opens: 'brass'"}};
    prototypes["chest"] = {{"Container", ""}, {"Lock", "key: 'brass'"}};
    prototypes["shield"] = {{"Portable", ""}, {"Equippable", "slots: 'left'"}};
    prototypes["hat"] = {{"Portable", ""}, {"Equippable", "slots: 'head'"}};
    prototypes["pike"] = {
        {"Portable", ""},
        {"Equippable", "slots: ['left', 'right'] bonuses { key: 'attack' value: 10 }"}};
    Witness<Opened>([](auto&) { return "opened"; });
    Witness<Closed>([](auto&) { return "closed"; });
    Witness<Broke>([](auto&) { return "broke"; });
    Witness<Equipped>([](auto& on) { return fmt::format("on {}", on.item.prototype()); });
    Witness<Unequipped>([](auto& off) { return fmt::format("off {}", off.item.prototype()); });
    Do([&] {
      Make({"Witness"}, At(50));
      hero_ = Spawn("hero");
    });
  }

  GameObject Coins(GameObject holder, int count) {
    const GameObject coins = Give(holder, "coin");
    EXPECT_OK(Set<Stack>(coins, fmt::format("count: {}", count)));
    return coins;
  }

  GameObject hero_;
};

TEST_F(Things, ABumpOpensADoorAndTheNextStepPassesIt) {
  Do([&] {
    const GameObject door = Spawn("door", At(1));
    EXPECT_EQ(door.Get<Graphic>()->glyph(), "+");
    EXPECT_FALSE(CanSee(core(), {}, {2, 0}));
    EXPECT_FALSE(hero_.Move(At(1)));
    EXPECT_EQ(door.Get<Graphic>()->glyph(), "'");
    EXPECT_EQ(door.Get<Graphic>()->color(), "brown");
    EXPECT_TRUE(CanSee(core(), {}, {2, 0}));
    EXPECT_TRUE(hero_.Move(At(1)));
  });
  EXPECT_THAT(heard, ElementsAre("opened"));
}

TEST_F(Things, ALockedDoorYieldsOnlyToItsKeyAtAnyDepth) {
  Do([&] {
    const GameObject gate = Spawn("gate", At(1));
    EXPECT_OK(Set<Key>(Give(hero_, "key"), "opens: 'iron'"));
    hero_.Move(At(1));
    EXPECT_FALSE(gate.Get<Door>()->open());
    Give(Give(hero_, "bag"), "key");
    hero_.Move(At(1));
    EXPECT_THAT(LockUp(hero_, gate), IsRefusal("is open"));
    EXPECT_OK(Close(hero_, gate));
    EXPECT_OK(LockUp(hero_, gate));
    EXPECT_TRUE(gate.Get<Lock>()->locked());
  });
  EXPECT_THAT(TakeTold(), ElementsAre("The gate is locked."));
}

TEST_F(Things, ADoorFollowsEditsButClosesOnNobody) {
  Do([&] {
    Make({}, At(1));
    const GameObject door = Spawn("door", At(1));
    EXPECT_OK(Set<Door>(door, "open: true"));
    EXPECT_TRUE(hero_.Move(At(1)));
    EXPECT_THAT(Close(Spawn("hero", At(2)), door), IsRefusal("the hero is in the way"));
    EXPECT_OK(Set<Door>(door, "open: false"));
    EXPECT_TRUE(door.Get<Door>()->open());
    hero_.Move(At(0));
    EXPECT_OK(Set<Door>(door, "open: false"));
    EXPECT_TRUE(core().FindBlocker(hero_, {1, 0}));
    EXPECT_THAT(Set<Door>(door, "open_glyph: 'ab'"), IsRefusal("one printable"));
  });
  EXPECT_THAT(heard, ElementsAre("opened", "closed"));
}

TEST_F(Things, PickingUpNeedsReachPortabilityAndRoom) {
  Do([&] {
    EXPECT_THAT(PickUp(hero_, Spawn("key", At(2))), IsRefusal("out of reach"));
    EXPECT_THAT(PickUp(hero_, Spawn("wall", At(1))), IsRefusal("the wall cannot be carried"));
    EXPECT_THAT(PickUp({}, {}), IsRefusal("not here"));
    for (int i = 0; i < 4; ++i) EXPECT_OK(PickUp(hero_, Spawn("bag", At(1, 1))));
    const GameObject key = Spawn("key"), bag = hero_.children().front();
    EXPECT_THAT(PickUp(hero_, key), IsRefusal("cannot carry any more"));
    EXPECT_THAT(Drop(hero_, key), IsRefusal("not carrying"));
    EXPECT_THAT(Put(hero_, bag, bag), IsRefusal("into itself"));
    EXPECT_OK(Put(hero_, key, bag));
    EXPECT_OK(Drop(hero_, key));
    EXPECT_EQ(key.place(), At(0));
  });
}

TEST_F(Things, NothingIsTakenFromACreatureOrALockedChest) {
  Do([&] {
    const GameObject other = Spawn("hero", At(1)), chest = Spawn("chest", At(0, 1));
    EXPECT_THAT(PickUp(hero_, Give(Give(other, "bag"), "coin")), IsRefusal("out of reach"));
    const GameObject coin = Give(chest, "coin"), key = Give(hero_, "key");
    EXPECT_THAT(PickUp(hero_, coin), IsRefusal("out of reach"));
    EXPECT_THAT(Put(hero_, key, chest), IsRefusal("locked"));
    EXPECT_OK(Unlock(hero_, chest));
    EXPECT_OK(PickUp(hero_, coin));
    EXPECT_OK(Put(hero_, coin, other));
  });
}

TEST_F(Things, AnItemInTwoSlotsDisplacesBothAndCountsOnce) {
  Do([&] {
    const GameObject sword = Give(hero_, "sword"), pike = Give(Give(hero_, "bag"), "pike");
    EXPECT_OK(Equip(hero_, sword));
    EXPECT_OK(Equip(hero_, Give(hero_, "shield")));
    TakeHeard();
    EXPECT_OK(Equip(hero_, pike));
    EXPECT_THAT(TakeHeard(), ElementsAre("off shield", "off sword", "on pike"));
    EXPECT_EQ(AttributeOf(hero_, "attack"), 12);
    EXPECT_OK(Equip(hero_, sword));
    EXPECT_FALSE(EquippedIn(hero_, "left"));
    EXPECT_OK(Unequip(hero_, sword));
    EXPECT_EQ(AttributeOf(hero_, "attack"), 2);
  });
}

TEST_F(Things, ARefusedEquipChangesNothing) {
  Do([&] {
    const GameObject hat = Give(Give(hero_, "bag"), "hat");
    const std::string before = Dump();
    EXPECT_THAT(Equip(hero_, hat), IsRefusal("does not fit"));
    EXPECT_EQ(Dump(), before);
  });
}

TEST_F(Things, AnItemComesOffHoweverItLeaves) {
  const std::function<void(GameObject)> ways[] = {
      [](GameObject item) { item.Move(At(40, 40)); },
      [&](GameObject item) { item.Move(Place::Inside(Give(hero_, "bag"))); },
      [](GameObject item) { item.Transfer({"away"}); },
      [](GameObject item) { item.Park(); },
      [](GameObject item) { item.Remove(); },
      [](GameObject item) { item.Get<Equippable>().Remove(); },
      [](GameObject item) { EXPECT_OK(Set<Equippable>(item, "slots: 'left'")); }};
  for (const auto& leave : ways) {
    SCOPED_TRACE(&leave - ways);
    Do([&] {
      const GameObject sword = Give(hero_, "sword");
      EXPECT_OK(Equip(hero_, sword));
      TakeHeard();
      leave(sword);
    });
    Do([&] {
      EXPECT_TRUE(hero_.Get<Equipment>()->worn().empty());
      EXPECT_EQ(AttributeOf(hero_, "attack"), 2);
    });
    EXPECT_THAT(heard, ElementsAre(testing::StartsWith("off")));
  }
}

TEST_F(Things, AMonsterCanStartArmed) {
  prototypes["club"] = {{"Equippable", "slots: 'paw' starts_equipped: true"}};
  prototypes["ogre"] = {{"Equipment", ""}};
  contents["ogre"] = {{"club"}, {"club"}};
  Restart();
  Do([&] {
    const GameObject ogre = Spawn("ogre");
    EXPECT_THAT(EquippedItems(ogre), ElementsAre(ogre.children().front()));
  });
}

TEST_F(Things, AttributesFollowEditsToTheBaseAndToQuality) {
  Do([&] {
    const GameObject sword = Give(hero_, "sword");
    EXPECT_OK(Equip(hero_, sword));
    EXPECT_OK(Set<Quality>(sword, "percent: 150"));
    EXPECT_EQ(AttributeOf(hero_, "attack"), 8);
    sword.Get<Quality>().Remove();
    EXPECT_OK(SetBaseAttribute(hero_, "luck", -3));
    EXPECT_EQ(AttributeOf(hero_, "attack"), 6);
    EXPECT_EQ(AttributeOf(hero_, "luck"), -3);
    EXPECT_OK(SetBaseAttribute(hero_, "attack", INT32_MAX));
    EXPECT_EQ(AttributeOf(hero_, "attack"), INT32_MAX);
  });
}

TEST_F(Things, AnItemBreaksOnceAndCanBeRepaired) {
  Do([&] {
    const GameObject sword = Give(hero_, "sword");
    EXPECT_OK(Equip(hero_, sword));
    for (int i = 0; i < 3; ++i) EXPECT_OK(WearDown(sword, 1));
    EXPECT_THAT(heard, ElementsAre("on sword", "off sword", "broke"));
    EXPECT_THAT(Equip(hero_, sword), IsRefusal("broken"));
    EXPECT_OK(Repair(sword, INT64_MAX));
    EXPECT_EQ(sword.Get<Wear>()->points(), 2);
    EXPECT_OK(Equip(hero_, sword));
  });
}

TEST_F(Things, SplittingAndMergingKeepTheTotal) {
  Do([&] {
    const std::vector<GameObject> holders{hero_, Give(hero_, "bag")};
    EXPECT_OK(Set<Container>(holders[1], "capacity: 8"));
    for (const GameObject holder : holders) Coins(holder, 90);
    Random random(1);
    int changes = 0;
    for (int i = 0; i < 1000; ++i) {
      const auto any = [&] {
        const std::vector<GameObject> items = holders[random.Below(2)].children();
        return items.empty() ? GameObject() : items[random.Below(items.size())];
      };
      const GameObject a = any(), b = any();
      changes += i % 2 == 0 ? Split(a, random.Below(20)).ok() : Merge(a, b).ok();
      ASSERT_EQ(Count(hero_, "coin"), 180);
      ASSERT_LE(hero_.children().size(), 4);
    }
    EXPECT_GT(changes, 30);
  });
}

TEST_F(Things, OnlyLikeStacksMergeAndASplitIsAlike) {
  Do([&] {
    const GameObject fine = Coins(hero_, 99), plain = Coins(hero_, 5);
    EXPECT_OK(Set<Quality>(fine, "percent: 200"));
    EXPECT_THAT(Merge(plain, fine), IsRefusal("do not stack"));
    EXPECT_EQ(Split(fine, 1).value().Get<Quality>()->percent(), 200);
    fine.Get<Quality>().Remove();
    EXPECT_OK(Merge(plain, fine));
    EXPECT_EQ(plain.Get<Stack>()->count(), 3);
  });
}

TEST_F(Things, SpendingIsAllOrNothingAcrossAnInventory) {
  Do([&] {
    const GameObject loose = Coins(hero_, 3);
    Coins(Give(hero_, "bag"), 4);
    EXPECT_THAT(Spend(hero_, "coin", 8), IsRefusal("you have 7"));
    EXPECT_THAT(Spend(hero_, "coin", -1), IsRefusal("negative"));
    EXPECT_THAT(Spend(hero_, "bag", 1), IsRefusal("you have 0"));
    EXPECT_OK(Spend(hero_, "coin", 5));
    EXPECT_FALSE(loose);
    EXPECT_EQ(Count(hero_, "coin"), 2);
  });
}

}  // namespace
}  // namespace realmkeep::kit
