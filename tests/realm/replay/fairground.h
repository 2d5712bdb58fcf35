#pragma once

#include <string>

#include "realm/trial/rig.h"

namespace realmkeep {

// A game in Lua that draws on all that a handler can observe: luck, time, the order of tables and
// of objects, stores, letters, refusals, failures and the budget.
//
// Its dungeons are "a" and "b". In "a" stands the player, who obeys `poke`, `hog` and the built-in
// commands. Jesters that are `roaming` also travel, send parcels, multiply, and ask for private
// dungeons. Others keep to their dungeon, and leave nothing behind that they have spawned.
trial::Game MakeFairground(bool roaming);

inline constexpr ObjectId kFairgoer{7, 7};

// For whichever dungeon has the player.
proto::Input SeatInput();
proto::Input CommandInput(const std::string& verb, const std::string& text = "");

}  // namespace realmkeep
