#include "dungeon/script/vm/keys.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "dungeon/script/vm/freeze.h"
#include "dungeon/script/vm/vm.h"

namespace realmkeep::script {
namespace {

constexpr int kStepsPerKey = 10;

struct Key {
  bool operator<(const Key& other) const {
    return std::tie(kind, real, whole, text) <
           std::tie(other.kind, other.real, other.whole, other.text);
  }

  int kind = 0;
  // An integer has both, since a double tells only the smaller ones apart.
  double real = 0;
  int64_t whole = 0;
  std::string_view text;
  // Where the key itself is kept meanwhile.
  int index = 0;
};

Key KeyAt(lua_State* lua, int index) {
  Vm::Of(lua).Charge(kStepsPerKey);
  switch (lua_type(lua, index)) {
    case LUA_TNUMBER:
      return {.kind = 0, .real = lua_tonumber(lua, index), .whole = lua_tointeger(lua, index)};
    case LUA_TSTRING:
      Vm::Of(lua).ChargeForBytes(lua_rawlen(lua, index));
      return {.kind = 1, .text = TextAt(lua, index)};
    case LUA_TBOOLEAN:
      return {.kind = 2, .whole = lua_toboolean(lua, index)};
    case LUA_TLIGHTUSERDATA:
      return {.kind = 3, .whole = reinterpret_cast<intptr_t>(lua_touserdata(lua, index))};
    default:
      Fail(lua, "a table with a {} as a key has no repeatable order; use a list, or other keys",
           luaL_typename(lua, index));
  }
}

// The upvalues are the table, its keys, and how many of those have been given.
int Iterate(lua_State* lua) {
  for (lua_Integer given = lua_tointeger(lua, lua_upvalueindex(3));;) {
    Vm::Of(lua).Charge(1);
    if (lua_rawgeti(lua, lua_upvalueindex(2), ++given) == LUA_TNIL) return 1;
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNIL) {
      lua_pop(lua, 2);
      continue;
    }
    lua_pushinteger(lua, given);
    lua_replace(lua, lua_upvalueindex(3));
    return 2;
  }
}

}  // namespace

int PushSortedKeys(lua_State* lua, int table) {
  luaL_checkstack(lua, 6, nullptr);
  PushContents(lua, table);
  lua_newtable(lua);
  const int contents = lua_gettop(lua) - 1, unsorted = contents + 1;
  std::vector<Key> keys;
  for (lua_pushnil(lua); lua_next(lua, contents) != 0;) {
    lua_copy(lua, -2, -1);
    keys.push_back(KeyAt(lua, -1));
    keys.back().index = static_cast<int>(keys.size());
    lua_rawseti(lua, unsorted, keys.back().index);
  }
  std::sort(keys.begin(), keys.end());

  int count = 0;
  lua_createtable(lua, static_cast<int>(keys.size()), 0);
  for (const Key& key : keys) {
    lua_rawgeti(lua, unsorted, key.index);
    lua_rawseti(lua, -2, ++count);
  }
  lua_replace(lua, contents);
  lua_settop(lua, contents);
  return count;
}

int Pairs(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 3);
    return 3;
  }
  PushContents(lua, 1);
  PushSortedKeys(lua, 1);
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, Iterate, 3);
  lua_pushvalue(lua, 1);
  lua_pushnil(lua);
  return 3;
}

int Next(lua_State* lua) {
  constexpr int kAfter = 2, kContents = 3, kLeast = 4;
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, kAfter);
  PushContents(lua, 1);
  lua_pushnil(lua);
  const Key after = lua_isnil(lua, kAfter) ? Key{.kind = -1} : KeyAt(lua, kAfter);
  Key least;
  for (lua_pushnil(lua); lua_next(lua, kContents) != 0; lua_pop(lua, 1)) {
    const Key key = KeyAt(lua, -2);
    if (!(after < key) || !(lua_isnil(lua, kLeast) || key < least)) continue;
    least = key;
    lua_copy(lua, -2, kLeast);
  }
  if (lua_isnil(lua, kLeast)) return 1;
  lua_pushvalue(lua, kLeast);
  lua_rawget(lua, kContents);
  return 2;
}

}  // namespace realmkeep::script
