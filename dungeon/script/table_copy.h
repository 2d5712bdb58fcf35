#pragma once

// Changing tables in place, for handlers that hold on to them, or to tables inside them.

#include "dungeon/script/vm/lua.h"

namespace realmkeep::script {

// Whether the value is a table that a handler can change.
bool IsOpenTable(lua_State* lua, int index);

// Makes the table below the top equal to that on top, and pops both. Tables inside it stay the same
// ones where they can.
void Overwrite(lua_State* lua);

// Pops a table, and notes in the table at `memory` what it and all those inside it hold.
void Memorize(lua_State* lua, int memory);

// Gives each of those back what it held.
void Recall(lua_State* lua, int memory);

}  // namespace realmkeep::script
