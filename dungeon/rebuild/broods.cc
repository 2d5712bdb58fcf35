#include "dungeon/rebuild/broods.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <ranges>
#include <utility>

#include "dungeon/kit/common.h"
#include "dungeon/kit/spawner.h"

namespace realmkeep::rebuild {
namespace {

// Of more new spawners than this, the nearest is sought among so many.
constexpr size_t kMostHeirsCompared = 1000;

}  // namespace

Broods::Broods(Dungeon& dungeon) : dungeon_(dungeon), before_(FindAll(dungeon)) {}

std::vector<Broods::Brood> Broods::FindAll(Dungeon& dungeon) {
  std::vector<Brood> broods;
  for (const GameObject object : dungeon.Objects()) {
    const auto spawner = object.Get<kit::Spawner>();
    if (!spawner) continue;
    broods.push_back({object,
                      object.position(),
                      std::string(object.prototype()),
                      spawner->prototype(),
                      {spawner->offspring().begin(), spawner->offspring().end()}});
  }
  return broods;
}

void Broods::PassOn() const {
  std::vector<const Brood*> orphaned;
  absl::flat_hash_set<ObjectId> settled;
  for (const Brood& brood : before_) {
    if (brood.spawner.Get<kit::Spawner>()) {
      settled.insert(brood.spawner.id());
    } else if (!brood.offspring.empty()) {
      orphaned.push_back(&brood);
    }
  }
  if (orphaned.empty()) return;

  const std::vector<Brood> after = FindAll(dungeon_);
  for (const std::string Brood::* likeness : {&Brood::prototype, &Brood::spawner_prototype}) {
    std::map<std::string, std::vector<const Brood*>> heirs;
    for (const Brood& heir : after) {
      if (!settled.contains(heir.spawner.id())) heirs[heir.*likeness].push_back(&heir);
    }
    for (const Brood* brood : std::exchange(orphaned, {})) {
      std::vector<const Brood*>& alike = heirs[brood->*likeness];
      if (alike.empty()) {
        orphaned.push_back(brood);
        continue;
      }
      const auto distance = [&](const Brood* heir) {
        return std::pair(std::abs(heir->at.z - brood->at.z),
                         kit::StepsBetween(heir->at, brood->at));
      };
      const Brood*& nearest =
          *std::ranges::min_element(alike | std::views::take(kMostHeirsCompared), {}, distance);
      Bequeath(*brood, nearest->spawner);
      settled.insert(nearest->spawner.id());
      nearest = alike.back();
      alike.pop_back();
    }
  }
}

void Broods::Bequeath(const Brood& orphans, GameObject heir) {
  for (const std::string& id : orphans.offspring) {
    const auto offspring = kit::FindById(heir, id).Get<kit::Offspring>();
    if (!offspring) continue;
    offspring.Edit().set_spawner(heir.id().ToString());
    heir.Get<kit::Spawner>().Edit().add_offspring(id);
  }
}

}  // namespace realmkeep::rebuild
