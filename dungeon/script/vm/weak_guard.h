#pragma once

// Keeps `__mode` and `__gc` out of metatables, since the moment of a collection is not repeatable.
// Lua reads `__mode` anew at each collection, so a check in `setmetatable` is not enough: a table
// that serves as a metatable is watched, through a metatable of its own that no script may see.

#include "dungeon/script/vm/lua.h"

namespace realmkeep::script {

void OpenWeakGuard(lua_State* lua);

// Raises an error if the table at a positive index has either field.
void CheckNoCollectorFields(lua_State* lua, int metatable);

// Makes it an error to add either. A table that has a metatable already cannot be watched.
void WatchMetatable(lua_State* lua, int metatable);

bool IsWatched(lua_State* lua, int table);

// `rawset`, for a table that is watched.
int WriteWatched(lua_State* lua);

}  // namespace realmkeep::script
