#include "dungeon/script/vm/library.h"

#include <cmath>
#include <initializer_list>

#include "dungeon/script/vm/freeze.h"
#include "dungeon/script/vm/inspect.h"
#include "dungeon/script/vm/keys.h"
#include "dungeon/script/vm/vm.h"
#include "dungeon/script/vm/weak_guard.h"

namespace realmkeep::script {
namespace {

void Erase(lua_State* lua, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    lua_pushnil(lua);
    lua_setfield(lua, -2, name);
  }
}

int Pcall(lua_State* lua) {
  luaL_checkany(lua, 1);
  CallProtected(lua, 1);
  return lua_gettop(lua);
}

// The handler runs once the stack has unwound: inside the error it could escape the count.
int Xpcall(lua_State* lua) {
  constexpr int kHandler = 1, kOutcome = 2;
  constexpr int kMostHandlerCalls = 20;
  luaL_checktype(lua, 2, LUA_TFUNCTION);
  lua_pushvalue(lua, 2);
  lua_insert(lua, kHandler);
  lua_remove(lua, 3);
  if (CallProtected(lua, kOutcome)) return lua_gettop(lua) - kHandler;

  // An error in the handler goes to the handler in its turn.
  for (int calls = 0; calls < kMostHandlerCalls; ++calls) {
    lua_pushvalue(lua, kHandler);
    lua_insert(lua, kOutcome + 1);
    const bool handled = CallProtected(lua, kOutcome + 1);
    lua_remove(lua, kOutcome + 1);
    lua_settop(lua, kOutcome + 1);
    if (handled) return 2;
  }
  lua_pop(lua, 1);
  lua_pushliteral(lua, "the handler of xpcall keeps failing");
  return 2;
}

int SetMetatable(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  if (lua_istable(lua, 2)) {
    ReplaceWithStandIn(lua, 2);
    CheckNoCollectorFields(lua, 2);
    WatchMetatable(lua, 2);
  } else if (lua_isnil(lua, 2) && IsWatched(lua, 1)) {
    lua_settop(lua, 1);
    return 1;
  }
  return CallWrapped(lua);
}

// The sandbox's own metatables, those of strings, handles, and frozen or watched tables, are not
// shown.
int GetMetatable(lua_State* lua) {
  luaL_checkany(lua, 1);
  if (lua_istable(lua, 1) && !IsWatched(lua, 1)) {
    PushContents(lua, 1);
    if (lua_getmetatable(lua, -1) != 0) {
      CallWrapped(lua);
      if (lua_istable(lua, -1)) ReplaceWithOriginal(lua, lua_gettop(lua));
      return 1;
    }
  }
  lua_pushnil(lua);
  return 1;
}

int ReadRaw(lua_State* lua) {
  if (lua_istable(lua, 1)) {
    PushContents(lua, 1);
    lua_replace(lua, 1);
  }
  return CallWrapped(lua);
}

int WriteRaw(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  if (IsWatched(lua, 1)) return WriteWatched(lua);
  if (!IsFrozen(lua, 1)) return CallWrapped(lua);
  lua_settop(lua, 3);
  lua_pushvalue(lua, 2);
  lua_pushvalue(lua, 3);
  lua_settable(lua, 1);
  lua_settop(lua, 1);
  return 1;
}

void PushKind(lua_State* lua, int index) {
  const int name = luaL_getmetafield(lua, index, "__name");
  if (name == LUA_TSTRING) return;
  if (name != LUA_TNIL) lua_pop(lua, 1);
  lua_pushstring(lua, luaL_typename(lua, index));
}

int ToString(lua_State* lua) {
  luaL_checkany(lua, 1);
  PushAsText(lua, 1);
  return 1;
}

int Random(lua_State* lua) {
  const uint64_t bits = Vm::Of(lua).host().NextRandom(lua);
  const int arguments = lua_gettop(lua);
  if (arguments == 0) {
    lua_pushnumber(lua, std::ldexp(static_cast<double>(bits >> 11), -53));
    return 1;
  }
  if (arguments > 2) Fail(lua, "random takes at most 2 arguments");
  if (arguments == 1 && luaL_checkinteger(lua, 1) == 0) {
    lua_pushinteger(lua, static_cast<lua_Integer>(bits));
    return 1;
  }
  const lua_Integer low = arguments > 1 ? luaL_checkinteger(lua, 1) : 1;
  const lua_Integer high = luaL_checkinteger(lua, arguments > 1 ? 2 : 1);
  luaL_argcheck(lua, low <= high, arguments > 1 ? 2 : 1, "interval is empty");
  const uint64_t count = static_cast<uint64_t>(high) - static_cast<uint64_t>(low) + 1;
  lua_pushinteger(lua, static_cast<lua_Integer>(low + (count == 0 ? bits : bits % count)));
  return 1;
}

void MendBaseLibrary(lua_State* lua) {
  constexpr luaL_Reg kReplaced[] = {{"next", Next},
                                    {"pairs", Pairs},
                                    {"pcall", Pcall},
                                    {"print", Print},
                                    {"tostring", ToString},
                                    {"xpcall", Xpcall},
                                    {}};
  Erase(lua, {"collectgarbage", "dofile", "load", "loadfile", "warn"});
  luaL_setfuncs(lua, kReplaced, 0);
  Wrap(lua, "getmetatable", GetMetatable);
  Wrap(lua, "setmetatable", SetMetatable);
  Wrap(lua, "rawget", ReadRaw);
  Wrap(lua, "rawlen", ReadRaw);
  Wrap(lua, "rawset", WriteRaw);
  Wrap(lua, "tonumber", ChargeForStrings);
}

void MendMathLibrary(lua_State* lua) {
  Erase(lua, {"randomseed"});
  lua_pushcfunction(lua, Random);
  lua_setfield(lua, -2, "random");
}

void MendUtf8Library(lua_State* lua) {
  for (const char* name : {"codepoint", "len", "offset"}) Wrap(lua, name, ChargeForStrings);
}

}  // namespace

void OpenLibrary(lua_State* lua) {
  constexpr struct {
    const char* name;
    lua_CFunction open;
    void (*mend)(lua_State*);
  } kLibraries[] = {{LUA_GNAME, luaopen_base, MendBaseLibrary},
                    {LUA_MATHLIBNAME, luaopen_math, MendMathLibrary},
                    {LUA_STRLIBNAME, luaopen_string, MendStringLibrary},
                    {LUA_TABLIBNAME, luaopen_table, MendTableLibrary},
                    {LUA_UTF8LIBNAME, luaopen_utf8, MendUtf8Library}};
  OpenWeakGuard(lua);
  for (const auto& [name, open, mend] : kLibraries) {
    luaL_requiref(lua, name, open, /*glb=*/1);
    mend(lua);
    lua_settop(lua, 0);
  }
}

bool CallProtected(lua_State* lua, int function) {
  constexpr int kStepsPerThrow = 500;
  const int status = lua_pcall(lua, lua_gettop(lua) - function, LUA_MULTRET, 0);
  Vm& vm = Vm::Of(lua);
  if (status != LUA_OK && (status == LUA_ERRMEM || vm.overran())) lua_error(lua);
  if (status != LUA_OK) vm.Charge(kStepsPerThrow);
  luaL_checkstack(lua, 3, nullptr);
  lua_pushboolean(lua, static_cast<int>(status == LUA_OK));
  lua_insert(lua, function);
  return status == LUA_OK;
}

int ChargeForStrings(lua_State* lua) {
  for (int i = 1; i <= lua_gettop(lua); ++i) {
    Vm::Of(lua).ChargeForBytes(lua_type(lua, i) == LUA_TSTRING ? lua_rawlen(lua, i) : 0);
  }
  return CallWrapped(lua);
}

void PushAsText(lua_State* lua, int index) {
  index = lua_absindex(lua, index);
  const bool shows_address = lua_istable(lua, index) || lua_isfunction(lua, index);
  if (shows_address) {
    if (luaL_getmetafield(lua, index, "__tostring") == LUA_TNIL) return PushKind(lua, index);
    lua_pop(lua, 1);
  }
  luaL_tolstring(lua, index, nullptr);
}

}  // namespace realmkeep::script
