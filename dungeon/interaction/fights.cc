#include "dungeon/interaction/fights.h"

#include <algorithm>
#include <string>

#include "dungeon/core.h"
#include "dungeon/interaction/manager.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/manners.h"

namespace realmkeep::interaction {
namespace {

bool DoesDamage(const Library& library, const Chain& chain) {
  return std::ranges::any_of(chain.frames(), [&](const chains::Frame& frame) {
    const Root* const root = library.Find(NameIn(frame.root()));
    return root != nullptr &&
           std::ranges::count(root->operations(), Operation::DAMAGE, &Operation::code) > 0;
  });
}

bool Threatens(GameObject foe, const std::string& victim) {
  if (const auto chase = foe.Get<kit::Chase>(); chase && chase->target() == victim) return true;
  const auto chains = foe.Get<Chains>();
  return chains && std::ranges::any_of(chains->state().chains(), [&](const Chain& chain) {
           return IsLive(chain) &&
                  (chain.aim() == victim || kit::Contains(chain.targets(), victim)) &&
                  DoesDamage(LibraryOf(foe), chain);
         });
}

}  // namespace

bool IsFighting(GameObject creature) {
  if (!creature) return false;
  if (kit::HasLatelyFought(creature)) return true;
  // Neither a chaser nor a chain chooses a target that is further off.
  constexpr int kRange = limits::kMaxNoticeCells;
  DungeonCore& core = DungeonCore::Of(creature.dungeon());
  const std::string id = creature.id().ToString();
  for (int y = -kRange; y <= kRange; ++y) {
    for (int x = -kRange; x <= kRange; ++x) {
      const Position cell = creature.position() + Position{x, y};
      if (!cell.WithinLimits()) continue;
      for (Slot slot = core.tree.FirstOn(cell); slot != kNoSlot; slot = core.table[slot].next) {
        // Having a target is state of its own, which walls and floors lack.
        if (core.table[slot].own != nullptr && Threatens(core.Handle(slot), id)) return true;
      }
    }
  }
  return false;
}

}  // namespace realmkeep::interaction
