#pragma once

#include "dungeon/game_object.h"

namespace realmkeep::display {

// Tells its player, in words, all that the character panel and the hotbar show to that role.
void TellPanel(GameObject character, uint8_t role);

}  // namespace realmkeep::display
