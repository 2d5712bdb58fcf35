#pragma once

// Lua's standard library, less all that reaches outside the state, and changed so that every
// function is repeatable and pays for its work. docs/lua-library.md lists the differences.

#include "dungeon/script/vm/lua.h"

namespace realmkeep::script {

void OpenLibrary(lua_State* lua);

// Its parts. Each mends the library on top of the stack.
void MendStringLibrary(lua_State* lua);
void MendTableLibrary(lua_State* lua);

// For `FreezeAll`: if the function on top came from `gmatch`, a call of it is an error from now on.
void FreezeIfGmatchIterator(lua_State* lua, const char* reason);

// Calls the function at `function` with all above it, and leaves whether that succeeded in its
// place, followed by its results or its error. A spent budget is not for a script to catch.
bool CallProtected(lua_State* lua, int function);

// A wrapper for a function whose work is in proportion to the strings that it is given.
int ChargeForStrings(lua_State* lua);

// Raises an error if a string of this length would be too long for a script.
void CheckLength(lua_State* lua, double bytes);

// Pushes what `tostring` gives, which never shows an address.
void PushAsText(lua_State* lua, int index);

}  // namespace realmkeep::script
