#include "dungeon/script/vm/freeze.h"

#include "dungeon/script/vm/keys.h"
#include "dungeon/script/vm/library.h"
#include "dungeon/script/vm/weak_guard.h"

namespace realmkeep::script {
namespace {

// Under this address, the metatable of a frozen table holds its contents.
constexpr char kContentsKey = 0;
// Lua reads metamethods raw, and a frozen table is empty. So if it has any, its metatable holds a
// stand-in with those under the first address, and the stand-in holds it under the second.
constexpr char kStandInKey = 0;
constexpr char kOriginalKey = 0;

bool IsMetamethodName(lua_State* lua, int index) {
  return lua_type(lua, index) == LUA_TSTRING && TextAt(lua, index).starts_with("__");
}

// Constructors commonly say `self.__index = self` each time that they run.
bool RepeatsMetamethod(lua_State* lua) {
  if (!IsMetamethodName(lua, 2)) return false;
  PushContents(lua, 1);
  lua_pushvalue(lua, 2);
  return lua_rawget(lua, -2) != LUA_TNIL && lua_rawequal(lua, -1, 3) != 0;
}

// The upvalue is the reason.
int RefuseWrite(lua_State* lua) {
  lua_settop(lua, 3);
  if (RepeatsMetamethod(lua)) return 0;
  const auto* reason = static_cast<const char*>(lua_touserdata(lua, lua_upvalueindex(1)));
  lua_pushglobaltable(lua);
  const bool global = lua_rawequal(lua, 1, -1) != 0;
  if (global && lua_type(lua, 2) == LUA_TSTRING) {
    Fail(lua, "the global \"{}\" is read-only: {}", TextAt(lua, 2), reason);
  }
  Fail(lua, "this table is read-only: {}", reason);
}

int LengthOfContents(lua_State* lua) {
  PushContents(lua, 1);
  lua_pushinteger(lua, static_cast<lua_Integer>(lua_rawlen(lua, -1)));
  return 1;
}

// Calls an `__index` function with the frozen table, which must stand in for its contents.
int IndexAsFrozen(lua_State* lua) {
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_pushvalue(lua, lua_upvalueindex(2));
  lua_pushvalue(lua, 2);
  lua_call(lua, 2, 1);
  return 1;
}

// Lua asks `__newindex` only about keys that are absent, so none may stay. Returns whether there
// were metamethods among them.
bool MoveOut(lua_State* lua, int table, int contents) {
  bool has_metamethods = false;
  for (lua_pushnil(lua); lua_next(lua, table) != 0;) {
    has_metamethods |= IsMetamethodName(lua, -2);
    lua_pushvalue(lua, -2);
    lua_insert(lua, -2);
    lua_rawset(lua, contents);
    lua_pushvalue(lua, -1);
    lua_pushnil(lua);
    lua_rawset(lua, table);
  }
  return has_metamethods;
}

void CopyMetamethods(lua_State* lua, int from, int to) {
  PushContents(lua, from);
  for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
    if (!IsMetamethodName(lua, -2)) continue;
    lua_pushvalue(lua, -2);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, to);
  }
  lua_pop(lua, 1);
}

// Made now and not on first use, which would cost one handler more steps than the next.
void AddStandIn(lua_State* lua, int table, int contents, int guard) {
  lua_newtable(lua);
  CopyMetamethods(lua, contents, lua_gettop(lua));
  lua_pushvalue(lua, table);
  lua_rawsetp(lua, -2, &kOriginalKey);
  lua_rawsetp(lua, guard, &kStandInKey);
}

// Gives `guard` the metamethods that the table has so far.
void InheritMetatable(lua_State* lua, int table, int contents, int guard) {
  if (IsWatched(lua, table) || lua_getmetatable(lua, table) == 0) return;
  lua_pushvalue(lua, -1);
  lua_setfield(lua, guard, "__metatable");
  CopyMetamethods(lua, lua_gettop(lua), guard);
  lua_newtable(lua);
  if (lua_getfield(lua, guard, "__index") == LUA_TFUNCTION) {
    lua_pushvalue(lua, table);
    lua_pushcclosure(lua, IndexAsFrozen, 2);
  }
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, contents);
  lua_pop(lua, 1);
}

void Freeze(lua_State* lua, int table, int refusal) {
  lua_newtable(lua);
  lua_createtable(lua, 0, 5);
  const int guard = lua_gettop(lua), contents = guard - 1;
  lua_pushcfunction(lua, LengthOfContents);
  lua_setfield(lua, guard, "__len");
  lua_pushboolean(lua, 0);
  lua_setfield(lua, guard, "__metatable");
  // In this order, since a table may be its own metatable.
  InheritMetatable(lua, table, contents, guard);
  if (MoveOut(lua, table, contents)) AddStandIn(lua, table, contents, guard);

  lua_pushvalue(lua, refusal);
  lua_setfield(lua, guard, "__newindex");
  lua_pushvalue(lua, contents);
  lua_setfield(lua, guard, "__index");
  lua_pushvalue(lua, contents);
  lua_rawsetp(lua, guard, &kContentsKey);
  lua_setmetatable(lua, table);
  lua_pop(lua, 1);
}

// Lists the tables and functions that can be reached from some value, each once.
class Census {
 public:
  explicit Census(lua_State* lua) : lua_(lua), list_(lua_gettop(lua) + 1), seen_(list_ + 1) {
    lua_newtable(lua);
    lua_newtable(lua);
  }

  // Leaves the list on top, and returns its length.
  int Take(int root) {
    Meet(root);
    MeetStringMethods();
    for (int next = 1; next <= count_; ++next) {
      if (lua_rawgeti(lua_, list_, next) == LUA_TTABLE) {
        MeetEntries();
      } else if (lua_iscfunction(lua_, -1) == 0) {
        for (int i = 1; lua_getupvalue(lua_, -1, i) != nullptr; ++i, lua_pop(lua_, 1)) Meet(-1);
      }
      lua_settop(lua_, seen_);
    }
    lua_settop(lua_, list_);
    return count_;
  }

 private:
  // Every string leads to them, even if a script has dropped the global `string`.
  void MeetStringMethods() {
    lua_pushliteral(lua_, "");
    if (luaL_getmetafield(lua_, -1, "__index") != LUA_TNIL) Meet(-1);
    lua_settop(lua_, seen_);
  }

  void MeetEntries() {
    for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
      Meet(-2);
      Meet(-1);
    }
    if (IsWatched(lua_, -1) || lua_getmetatable(lua_, -1) == 0) return;
    // Not every metatable can be watched, and freezing would put a late `__gc` in force.
    CheckNoCollectorFields(lua_, lua_gettop(lua_));
    Meet(-1);
  }

  void Meet(int value) {
    if (lua_istable(lua_, value) ? IsFrozen(lua_, value) : !lua_isfunction(lua_, value)) return;
    value = lua_absindex(lua_, value);
    const void* const address = lua_topointer(lua_, value);
    const bool seen = lua_rawgetp(lua_, seen_, address) != LUA_TNIL;
    lua_pop(lua_, 1);
    if (seen) return;
    lua_pushboolean(lua_, 1);
    lua_rawsetp(lua_, seen_, address);
    lua_pushvalue(lua_, value);
    lua_rawseti(lua_, list_, ++count_);
  }

  lua_State* const lua_;
  const int list_;
  const int seen_;
  int count_ = 0;
};

}  // namespace

void FreezeAll(lua_State* lua, const char* reason, const std::function<void()>& on_function) {
  luaL_checkstack(lua, LUA_MINSTACK, nullptr);
  const int root = lua_gettop(lua), list = root + 1, refusal = root + 2;
  const int count = Census(lua).Take(root);
  lua_pushlightuserdata(lua, const_cast<char*>(reason));
  lua_pushcclosure(lua, RefuseWrite, 1);
  for (int i = 1; i <= count; ++i, lua_pop(lua, 1)) {
    if (lua_rawgeti(lua, list, i) == LUA_TTABLE) Freeze(lua, lua_gettop(lua), refusal);
  }
  for (int i = 1; i <= count; ++i, lua_pop(lua, 1)) {
    if (lua_rawgeti(lua, list, i) == LUA_TTABLE) continue;
    if (lua_iscfunction(lua, -1) != 0) {
      FreezeIfPairsIterator(lua, reason);
      FreezeIfGmatchIterator(lua, reason);
    } else if (on_function) {
      on_function();
    }
  }
  lua_settop(lua, root - 1);
}

bool IsFrozen(lua_State* lua, int table) {
  table = lua_absindex(lua, table);
  PushContents(lua, table);
  const bool frozen = lua_rawequal(lua, -1, table) == 0;
  lua_pop(lua, 1);
  return frozen;
}

void PushContents(lua_State* lua, int table) {
  if (lua_getmetatable(lua, table) != 0) {
    if (lua_rawgetp(lua, -1, &kContentsKey) == LUA_TTABLE) return lua_remove(lua, -2);
    lua_pop(lua, 2);
  }
  lua_pushvalue(lua, table);
}

void ReplaceWithStandIn(lua_State* lua, int metatable) {
  const int top = lua_gettop(lua);
  if (lua_getmetatable(lua, metatable) == 0) return;
  if (lua_rawgetp(lua, -1, &kStandInKey) == LUA_TTABLE) lua_copy(lua, -1, metatable);
  lua_settop(lua, top);
}

void ReplaceWithOriginal(lua_State* lua, int metatable) {
  if (lua_rawgetp(lua, metatable, &kOriginalKey) == LUA_TTABLE) lua_copy(lua, -1, metatable);
  lua_pop(lua, 1);
}

}  // namespace realmkeep::script
