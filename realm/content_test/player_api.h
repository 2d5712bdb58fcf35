#pragma once

#include "dungeon/script/vm/lua.h"

namespace realmkeep::content_test {

// Pushes a table of the functions from which the prelude makes fake players.
void PushPlayerFunctions(lua_State* lua);

}  // namespace realmkeep::content_test
