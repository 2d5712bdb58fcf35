#include "dungeon/script/table_copy.h"

#include "dungeon/script/vm/freeze.h"
#include "dungeon/script/vm/vm.h"

namespace realmkeep::script {
namespace {

// For a target below the top and a source on top, which it pops. `deep` keeps inner tables.
void Assign(lua_State* lua, bool deep) {
  luaL_checkstack(lua, 8, nullptr);
  const int source = lua_gettop(lua), target = source - 1;
  for (lua_pushnil(lua); lua_next(lua, target) != 0;) {
    lua_copy(lua, -2, -1);
    const bool stays = lua_rawget(lua, source) != LUA_TNIL;
    lua_pop(lua, 1);
    if (stays) continue;
    lua_pushvalue(lua, -1);
    lua_pushnil(lua);
    lua_rawset(lua, target);
  }
  for (lua_pushnil(lua); lua_next(lua, source) != 0;) {
    Vm::Of(lua).Charge(2);
    lua_pushvalue(lua, -2);
    lua_rawget(lua, target);
    if (deep && lua_istable(lua, -2) && IsOpenTable(lua, -1)) {
      lua_insert(lua, -2);
      Assign(lua, deep);
    } else {
      lua_copy(lua, -3, -1);
      lua_insert(lua, -2);
      lua_rawset(lua, target);
    }
  }
  lua_pop(lua, 2);
}

void Memorize(lua_State* lua, int memory, int depth) {
  luaL_checkstack(lua, 8, nullptr);
  const int table = lua_gettop(lua);
  lua_pushvalue(lua, table);
  // One that lies deeper could not be saved anyway.
  if (lua_rawget(lua, memory) == LUA_TNIL && depth <= limits::kMaxScriptTableNesting) {
    lua_pushvalue(lua, table);
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_pushvalue(lua, table);
    Assign(lua, /*deep=*/false);
    lua_rawset(lua, memory);
    for (lua_pushnil(lua); lua_next(lua, table) != 0;) {
      IsOpenTable(lua, -1) ? Memorize(lua, memory, depth + 1) : lua_pop(lua, 1);
    }
  }
  lua_settop(lua, table - 1);
}

}  // namespace

bool IsOpenTable(lua_State* lua, int index) {
  return lua_istable(lua, index) && !IsFrozen(lua, index);
}

void Overwrite(lua_State* lua) { Assign(lua, /*deep=*/true); }

void Memorize(lua_State* lua, int memory) { Memorize(lua, memory, 0); }

void Recall(lua_State* lua, int memory) {
  luaL_checkstack(lua, 4, nullptr);
  for (lua_pushnil(lua); lua_next(lua, memory) != 0;) {
    lua_pushvalue(lua, -2);
    lua_insert(lua, -2);
    Assign(lua, /*deep=*/false);
  }
}

}  // namespace realmkeep::script
