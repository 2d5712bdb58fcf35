#pragma once

#include "realm/trial/sim/pilgrims.h"

namespace realmkeep::trial {

// The pilgrims' game with two more things, both written in Lua:
//
//   - A service, the vault, keeps the parcels that it is sent in a store, and sends some back.
//   - A "player" obeys `count LOGIN NUMBER`, and fails unless the numbers of each login rise.
//     It emits an event for each, and prints if one was skipped.
//
// It sets `weather.vault`.
Game MakeScriptedPilgrimGame(Weather& weather, uint64_t seed);

}  // namespace realmkeep::trial
