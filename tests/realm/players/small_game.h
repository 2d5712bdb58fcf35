#pragma once

#include "realm/players/passwords.h"
#include "realm/trial/rig.h"
#include "realm/world/settings.h"

namespace realmkeep::players {

// The dungeons "a", "b" and "c", each a row of three cells with a coin on the first, and on the
// last a portal to the first of the next. A player carries a bag with a coin, and begins in "a".
trial::Game SmallGame();
Settings SmallSettings();

inline constexpr HashCost kCheapHash{.passes = 1, .memory_bytes = 8192};

}  // namespace realmkeep::players
