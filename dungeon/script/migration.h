#pragma once

#include "dungeon/script/engine.h"

namespace realmkeep::script {

// Applies the `migrate` table on top of the stack: each dropped field that it names, and that the
// object has written to, is handed on and then emptied. So no version need be kept, and an object
// that was away, stopped or parked is dealt with whenever it turns up.
void Migrate(Engine& engine, Held self);

}  // namespace realmkeep::script
