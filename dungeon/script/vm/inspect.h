#pragma once

// Values as text for a developer to read.

#include <cstddef>
#include <string>

#include "dungeon/script/vm/lua.h"

namespace realmkeep::script {

// The value much as a script would write it, on one line, and cut short after about `most_bytes`.
// It calls no function of a script, and spends no steps.
std::string Inspect(lua_State* lua, int index, size_t most_bytes);

// Whether the value is a table that says, with `__tostring`, how it is to be shown.
bool HasOwnText(lua_State* lua, int index);

// Lua's `print`. It shows what a table holds, unless that has a `__tostring`.
int Print(lua_State* lua);

}  // namespace realmkeep::script
