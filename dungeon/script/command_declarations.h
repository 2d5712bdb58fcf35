#pragma once

#include <memory>

#include "dungeon/script/interpreter.h"
#include "dungeon/script/program.h"

namespace realmkeep::script {

// Adds what `realm.command` was told to `out.logic`, or else its mistakes. Call it once `out` has
// the scripts' properties.
void ReadCommands(Interpreter& interpreter, const std::shared_ptr<const Program>& program,
                  const PropertyRegistry& native, Compiled& out);

}  // namespace realmkeep::script
