#pragma once

// Lua's own order of a table's keys differs from one process to the next. This one does not:
// numbers, strings, booleans and then handles, each in rising order.

#include "dungeon/script/vm/lua.h"

namespace realmkeep::script {

// Pushes a list of the table's keys, and returns its length. Keys that have no repeatable order,
// such as tables, are an error.
int PushSortedKeys(lua_State* lua, int table);

// `pairs` and `next`, in that order.
int Pairs(lua_State* lua);
int Next(lua_State* lua);

// For `FreezeAll`, once the tables are frozen: if the function on top came from `pairs`, it keeps
// no position from now on.
void FreezeIfPairsIterator(lua_State* lua, const char* reason);

}  // namespace realmkeep::script
