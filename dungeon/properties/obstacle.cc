#include "dungeon/properties/obstacle.h"

#include "dungeon/core.h"
#include "dungeon/objects/character.h"
#include "dungeon/properties/carrying.h"

namespace realmkeep {
namespace {

// Whether the player could pick it up, given room. So a boulder that a world's rules hold in place
// still bars the way.
bool CouldLift(GameObject player, GameObject thing) {
  if (!thing.Get<Portable>()) return false;
  const Savepoint read_only(player.dungeon());
  player.Get<Container>().Remove();
  return static_cast<bool>(thing.Move(Place::Inside(player), Cause::kPlayer, player));
}

}  // namespace

bool Obstacle::LetsPast(GameObject obstacle, const Moving& move) {
  if (move.cause == Cause::kAdmin || !IsCharacter(move.mover.id())) return false;
  const Manners& manners = DungeonCore::Of(obstacle.dungeon()).catalog->logic().manners;
  if (IsCharacter(obstacle.id())) return manners.swap_places;
  return manners.clear_doorways && CouldLift(move.mover, obstacle);
}

}  // namespace realmkeep
