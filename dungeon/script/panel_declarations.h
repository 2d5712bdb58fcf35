#pragma once

#include "dungeon/script/interpreter.h"
#include "dungeon/script/program.h"

namespace realmkeep::script {

// Adds what `realm.panel` was told to `out.logic`, or else its mistakes. Call it once `out` has the
// scripts' properties.
void ReadPanel(Interpreter& interpreter, const PropertyRegistry& native, Compiled& out);

}  // namespace realmkeep::script
