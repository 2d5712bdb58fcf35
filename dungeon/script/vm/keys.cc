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

// The upvalues of `Iterate`: the table's contents, its sorted keys once a traversal has begun, and
// how many of those lie behind. That count only saves a search for the key that is given. In a
// frozen iterator, the reason takes its place.
constexpr int kIterated = lua_upvalueindex(1);
constexpr int kSortedKeys = lua_upvalueindex(2);
constexpr int kKeysPassed = lua_upvalueindex(3);

bool IsIterated(lua_State* lua, int table) {
  if (lua_rawequal(lua, table, kIterated) != 0) return true;
  PushContents(lua, table);
  const bool same = lua_rawequal(lua, -1, kIterated) != 0;
  lua_pop(lua, 1);
  return same;
}

void BeginTraversal(lua_State* lua) {
  PushContents(lua, kIterated);
  lua_replace(lua, kIterated);
  PushSortedKeys(lua, kIterated);
  lua_replace(lua, kSortedKeys);
  lua_pushinteger(lua, 0);
  lua_replace(lua, kKeysPassed);
}

// How many of the sorted keys come no later than `key`, which need not be among them.
lua_Integer CountKeysUpTo(lua_State* lua, int key) {
  const Key wanted = KeyAt(lua, key);
  lua_Integer low = 0, high = static_cast<lua_Integer>(lua_rawlen(lua, kSortedKeys));
  for (; low < high; lua_pop(lua, 1)) {
    const lua_Integer middle = low + (high - low) / 2;
    lua_rawgeti(lua, kSortedKeys, middle + 1);
    if (wanted < KeyAt(lua, -1)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

// Gives the first entry that is still there, after so many of the sorted keys.
int GiveEntryAfter(lua_State* lua, lua_Integer passed) {
  for (;; lua_pop(lua, 2)) {
    Vm::Of(lua).Charge(1);
    if (lua_rawgeti(lua, kSortedKeys, ++passed) == LUA_TNIL) return 1;
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, kIterated) == LUA_TNIL) continue;
    lua_pushinteger(lua, passed);
    lua_replace(lua, kKeysPassed);
    return 2;
  }
}

// It remembers nothing, or the steps that a handler spends would depend on the one before.
int IterateFrozen(lua_State* lua) {
  constexpr int kAfter = 2;
  if (lua_isnil(lua, 1)) {
    Fail(lua, "this pairs iterator is read-only, so it needs its table and a key: {}",
         static_cast<const char*>(lua_touserdata(lua, kKeysPassed)));
  }
  if (lua_isnil(lua, kSortedKeys) || !IsIterated(lua, 1)) return Next(lua);
  const lua_Integer passed = lua_isnil(lua, kAfter) ? 0 : CountKeysUpTo(lua, kAfter);
  if (lua_rawgeti(lua, kSortedKeys, passed + 1) == LUA_TNIL) return 1;
  lua_pushvalue(lua, -1);
  lua_rawget(lua, kIterated);
  return 2;
}

// Gives what `next` gives, but looks at all keys only when a traversal begins.
int Iterate(lua_State* lua) {
  constexpr int kAfter = 2;
  lua_settop(lua, kAfter);
  const lua_Integer passed = lua_tointeger(lua, kKeysPassed);
  if (passed == 0 && lua_islightuserdata(lua, kKeysPassed)) return IterateFrozen(lua);
  if (!IsIterated(lua, 1)) {
    if (!lua_isnil(lua, 1)) return Next(lua);
    // Released worlds may call it without arguments, for one entry after the other.
    if (passed == 0) BeginTraversal(lua);
    return GiveEntryAfter(lua, passed);
  }
  if (passed > 0) {
    lua_rawgeti(lua, kSortedKeys, passed);
    if (lua_rawequal(lua, -1, kAfter) != 0) return GiveEntryAfter(lua, passed);
  }
  const bool from_start = lua_isnil(lua, kAfter);
  if (from_start || passed == 0) BeginTraversal(lua);
  return GiveEntryAfter(lua, from_start ? 0 : CountKeysUpTo(lua, kAfter));
}

bool HasOrder(lua_State* lua, int table) {
  for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
    Vm::Of(lua).Charge(1);
    if (lua_istable(lua, -2) || lua_isfunction(lua, -2) || lua_type(lua, -2) == LUA_TUSERDATA) {
      lua_pop(lua, 2);
      return false;
    }
  }
  return true;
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
  if (!lua_isnone(lua, 1) && luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 3);
    return 3;
  }
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_pushvalue(lua, 1);
  lua_pushnil(lua);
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

void FreezeIfPairsIterator(lua_State* lua, const char* reason) {
  if (lua_tocfunction(lua, -1) != Iterate) return;
  const int iterator = lua_gettop(lua), table = iterator + 1, contents = iterator + 2;
  lua_getupvalue(lua, iterator, 1);
  PushContents(lua, table);
  // A table that is not frozen by now is one that no script can pass.
  if (IsFrozen(lua, table) && HasOrder(lua, contents)) {
    PushSortedKeys(lua, contents);
  } else {
    lua_pushnil(lua);
  }
  lua_setupvalue(lua, iterator, 2);
  lua_setupvalue(lua, iterator, 1);
  lua_pushlightuserdata(lua, const_cast<char*>(reason));
  lua_setupvalue(lua, iterator, 3);
  lua_settop(lua, iterator);
}

}  // namespace realmkeep::script
