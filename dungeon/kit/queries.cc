#include "dungeon/kit/queries.h"

#include "dungeon/kit/common.h"
#include "dungeon/kit/walls.h"
#include "dungeon/objects/character.h"
#include "proto/properties.pb.h"

namespace realmkeep::kit {
namespace {

bool IsOpenToAll(GameObject holder) {
  return StateOf<proto::Container>(holder) && !IsLocked(holder) &&
         !StateOf<proto::Health>(holder) && !StateOf<proto::Equipment>(holder) &&
         !IsCharacter(holder.id());
}

}  // namespace

bool IsDead(GameObject object) {
  const auto health = StateOf<proto::Health>(object);
  return health && health->dead();
}

bool CanReach(GameObject actor, GameObject object) {
  if (!actor || !object || !IsNear(actor.position(), object.position(), 1) ||
      !IsWayClear(actor.dungeon(), actor.position(), object.position())) {
    return false;
  }
  for (GameObject holder = object.parent(); holder && holder != actor; holder = holder.parent()) {
    if (!IsOpenToAll(holder)) return false;
  }
  return true;
}

std::vector<GameObject> EquippedItems(GameObject wearer) {
  std::vector<GameObject> items;
  if (const auto equipment = StateOf<proto::Equipment>(wearer)) {
    for (const std::string& id : WornIds(*equipment)) {
      const GameObject item = FindById(wearer, id);
      if (item.parent() == wearer && StateOf<proto::Equippable>(item)) items.push_back(item);
    }
  }
  return items;
}

bool IsLocked(GameObject object) {
  const auto lock = StateOf<proto::Lock>(object);
  return lock && lock->locked();
}

std::vector<std::string> WornIds(const proto::Equipment& equipment) {
  std::vector<std::string> ids;
  for (const std::string& slot : SortedKeys(equipment.worn())) {
    const std::string& id = equipment.worn().at(slot);
    if (!Contains(ids, id)) ids.push_back(id);
  }
  return ids;
}

absl::Status CheckCanAct(GameObject actor) {
  if (!actor) return Gone(actor);
  return IsDead(actor) ? Refusal(actor, "kit.dead") : absl::OkStatus();
}

absl::Status CheckReach(GameObject actor, GameObject object) {
  RK_RETURN_IF_ERROR(CheckCanAct(actor));
  if (!object) return Gone(actor);
  // It goes unnamed, or an id would tell a player what lies out of sight.
  return CanReach(actor, object) ? absl::OkStatus() : Refusal(actor, "kit.out_of_reach");
}

}  // namespace realmkeep::kit
