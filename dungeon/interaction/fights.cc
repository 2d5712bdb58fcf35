#include "dungeon/interaction/fights.h"

namespace realmkeep::interaction {

bool IsFighting(GameObject /*creature*/) { return false; }

}  // namespace realmkeep::interaction
