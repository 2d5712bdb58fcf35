#pragma once

// The boards, sweeps and commands that scripts define for the bridge.

#include <memory>
#include <span>
#include <vector>

#include "dungeon/script/interpreter.h"

namespace realmkeep::script {

// From the arguments of a declaration. It leaves the function on top.
BridgeFunction ReadBridgeFunction(lua_State* lua, BridgeFunction::Kind kind,
                                  std::span<const Interpreter::Declared> earlier);

// Those that `interpreter` has loaded from `program`, ready to run in any dungeon.
std::vector<BridgeFunction> BridgeFunctionsOf(const Interpreter& interpreter,
                                              const std::shared_ptr<const Program>& program);

}  // namespace realmkeep::script
