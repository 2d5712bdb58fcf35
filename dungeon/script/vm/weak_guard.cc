#include "dungeon/script/vm/weak_guard.h"

namespace realmkeep::script {
namespace {

// Under this address, the registry holds the metatable of all watched tables.
constexpr char kWatcherKey = 0;

constexpr const char* kCollectorFields[] = {"__gc", "__mode"};

[[noreturn]] void Refuse(lua_State* lua, const char* name) {
  Fail(lua, "{} is not available, since the moment of a collection is not repeatable", name);
}

}  // namespace

void OpenWeakGuard(lua_State* lua) {
  lua_createtable(lua, 0, 1);
  lua_pushcfunction(lua, WriteWatched);
  lua_setfield(lua, -2, "__newindex");
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &kWatcherKey);
}

void CheckNoCollectorFields(lua_State* lua, int metatable) {
  for (const char* name : kCollectorFields) {
    lua_pushstring(lua, name);
    if (lua_rawget(lua, metatable) != LUA_TNIL) Refuse(lua, name);
    lua_pop(lua, 1);
  }
}

void WatchMetatable(lua_State* lua, int metatable) {
  if (lua_getmetatable(lua, metatable) != 0) return lua_pop(lua, 1);
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &kWatcherKey);
  lua_setmetatable(lua, metatable);
}

bool IsWatched(lua_State* lua, int table) {
  if (lua_getmetatable(lua, table) == 0) return false;
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &kWatcherKey);
  const bool watched = lua_rawequal(lua, -1, -2) != 0;
  lua_pop(lua, 2);
  return watched;
}

int WriteWatched(lua_State* lua) {
  luaL_checkany(lua, 3);
  lua_settop(lua, 3);
  if (lua_type(lua, 2) == LUA_TSTRING && !lua_isnil(lua, 3)) {
    for (const char* name : kCollectorFields) {
      if (TextAt(lua, 2) == name) Refuse(lua, name);
    }
  }
  lua_rawset(lua, 1);
  return 1;
}

}  // namespace realmkeep::script
