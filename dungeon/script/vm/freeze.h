#pragma once

// Read-only tables. A frozen table keeps its identity, so all that refers to it goes on working,
// but its contents move to a hidden one behind it.

#include <functional>

#include "dungeon/script/vm/lua.h"

namespace realmkeep::script {

// Freezes every table and iterator that can be reached from a string or from the value on top, and
// pops that. A change to one is then an error that gives `reason`, which must outlive the state. On
// the way it calls `on_function`, if any, with each Lua function on top of the stack. Call it once.
void FreezeAll(lua_State* lua, const char* reason, const std::function<void()>& on_function = {});

bool IsFrozen(lua_State* lua, int table);

// Pushes the table that holds the entries of this one, for raw reading: itself, unless it is
// frozen. That has a metatable only if this one had one before it was frozen.
void PushContents(lua_State* lua, int table);

// A frozen table with metamethods serves as a metatable through a stand-in, which no script may
// see. These swap the table at a positive index for the other of the two, if there is one.
void ReplaceWithStandIn(lua_State* lua, int metatable);
void ReplaceWithOriginal(lua_State* lua, int metatable);

}  // namespace realmkeep::script
