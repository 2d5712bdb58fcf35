#pragma once

#include "dungeon/script/vm/lua.h"

namespace realmkeep::content_test {

// Gives the state of a Bench the globals `world` and `expect`, and opens its proxies.
void OpenWorldApi(lua_State* lua);

}  // namespace realmkeep::content_test
