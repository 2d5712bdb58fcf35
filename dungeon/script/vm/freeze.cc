#include "dungeon/script/vm/freeze.h"

namespace realmkeep::script {
namespace {

// Under this address, the metatable of a frozen table holds its contents.
constexpr char kContentsKey = 0;

bool IsMetamethodName(lua_State* lua, int index) {
  return lua_type(lua, index) == LUA_TSTRING && TextAt(lua, index).starts_with("__");
}

// The upvalue is the reason.
int RefuseWrite(lua_State* lua) {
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

// Pushes a new table with the entries that `table` had. It keeps its metamethods, since it may be
// a metatable, and those are read raw.
void MoveOut(lua_State* lua, int table) {
  lua_newtable(lua);
  for (lua_pushnil(lua); lua_next(lua, table) != 0;) {
    lua_pushvalue(lua, -2);
    lua_insert(lua, -2);
    lua_rawset(lua, -4);
    if (IsMetamethodName(lua, -1)) continue;
    lua_pushvalue(lua, -1);
    lua_pushnil(lua);
    lua_rawset(lua, table);
  }
}

// Gives `guard` the metamethods that the table has so far.
void InheritMetatable(lua_State* lua, int table, int contents, int guard) {
  if (lua_getmetatable(lua, table) == 0) return;
  lua_pushvalue(lua, -1);
  lua_setfield(lua, guard, "__metatable");
  for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
    if (IsMetamethodName(lua, -2)) {
      lua_pushvalue(lua, -1);
      lua_setfield(lua, guard, lua_tostring(lua, -3));
    }
  }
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
  MoveOut(lua, table);
  lua_createtable(lua, 0, 5);
  const int guard = lua_gettop(lua), contents = guard - 1;
  lua_pushcfunction(lua, LengthOfContents);
  lua_setfield(lua, guard, "__len");
  lua_pushboolean(lua, 0);
  lua_setfield(lua, guard, "__metatable");
  InheritMetatable(lua, table, contents, guard);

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
  void MeetEntries() {
    for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
      Meet(-2);
      Meet(-1);
    }
    if (lua_getmetatable(lua_, -1) != 0) Meet(-1);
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
    if (lua_rawgeti(lua, list, i) == LUA_TTABLE) {
      Freeze(lua, lua_gettop(lua), refusal);
    } else if (on_function && lua_iscfunction(lua, -1) == 0) {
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

}  // namespace realmkeep::script
