// A length can be false, or enormous in a table of a few entries. So each function here asks for it
// once, and pays for every entry that it touches.

#include <algorithm>
#include <climits>
#include <numeric>
#include <vector>

#include "dungeon/script/vm/library.h"
#include "dungeon/script/vm/vm.h"

namespace realmkeep::script {
namespace {

lua_Integer LengthOfList(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  return luaL_len(lua, 1);
}

void CheckTableOr(lua_State* lua, int index, const char* metamethod) {
  if (luaL_getmetafield(lua, index, metamethod) != LUA_TNIL) return lua_pop(lua, 1);
  luaL_checktype(lua, index, LUA_TTABLE);
}

// From the first argument, to the table at `target`.
void CopyEntry(lua_State* lua, lua_Integer from, lua_Integer to, int target = 1) {
  Vm::Of(lua).Charge(1);
  lua_geti(lua, 1, from);
  lua_seti(lua, target, to);
}

// `last - first`, which may be too much for a signed integer.
lua_Unsigned Distance(lua_Integer first, lua_Integer last) {
  return static_cast<lua_Unsigned>(last) - static_cast<lua_Unsigned>(first);
}

int Insert(lua_State* lua) {
  // It wraps around, as `#list + 1` does.
  const auto end = static_cast<lua_Integer>(static_cast<lua_Unsigned>(LengthOfList(lua)) + 1);
  if (lua_gettop(lua) != 2 && lua_gettop(lua) != 3) Fail(lua, "insert takes 2 or 3 arguments");
  const lua_Integer at = lua_gettop(lua) == 3 ? luaL_checkinteger(lua, 2) : end;
  luaL_argcheck(lua, at == end || (at >= 1 && at < end), 2, "position out of bounds");
  Vm::Of(lua).Charge(1);
  for (lua_Integer i = end; i > at; --i) CopyEntry(lua, i - 1, i);
  lua_seti(lua, 1, at);
  return 0;
}

int Remove(lua_State* lua) {
  const lua_Integer last = LengthOfList(lua);
  const lua_Integer at = luaL_optinteger(lua, 2, last);
  luaL_argcheck(lua, at == last || (at >= 1 && at - 1 <= last), 2, "position out of bounds");
  Vm::Of(lua).Charge(1);
  lua_geti(lua, 1, at);
  for (lua_Integer i = at; i < last; ++i) CopyEntry(lua, i + 1, i);
  lua_pushnil(lua);
  lua_seti(lua, 1, std::max(at, last));
  return 1;
}

int Concat(lua_State* lua) {
  const lua_Integer length = LengthOfList(lua);
  const std::string_view separator = lua_isnoneornil(lua, 2) ? "" : CheckText(lua, 2);
  const lua_Integer first = luaL_optinteger(lua, 3, 1), last = luaL_optinteger(lua, 4, length);
  luaL_Buffer text;
  luaL_buffinit(lua, &text);
  for (lua_Integer i = first; i <= last; ++i) {
    Vm::Of(lua).Charge(1);
    lua_geti(lua, 1, i);
    if (lua_isstring(lua, -1) == 0) {
      Fail(lua, "invalid value ({}) at index {} in table for 'concat'", luaL_typename(lua, -1), i);
    }
    luaL_addvalue(&text);
    CheckLength(lua, static_cast<double>(luaL_bufflen(&text)));
    if (i == last) break;
    luaL_addlstring(&text, separator.data(), separator.size());
  }
  luaL_pushresult(&text);
  return 1;
}

int Unpack(lua_State* lua) {
  lua_settop(lua, 3);
  const lua_Integer first = luaL_optinteger(lua, 2, 1);
  const lua_Integer last = lua_isnil(lua, 3) ? luaL_len(lua, 1) : luaL_checkinteger(lua, 3);
  lua_pushinteger(lua, last);
  lua_replace(lua, 3);
  // Lua's own refuses more than a stack can hold, before it does any work.
  if (first <= last && Distance(first, last) < LUAI_MAXSTACK) Vm::Of(lua).Charge(last - first + 1);
  return CallWrapped(lua);
}

int Move(lua_State* lua) {
  const lua_Integer first = luaL_checkinteger(lua, 2), last = luaL_checkinteger(lua, 3);
  const lua_Integer to = luaL_checkinteger(lua, 4);
  const int target = lua_isnoneornil(lua, 5) ? 1 : 5;
  CheckTableOr(lua, 1, "__index");
  CheckTableOr(lua, target, "__newindex");
  if (first <= last) {
    luaL_argcheck(lua, Distance(first, last) < LUA_MAXINTEGER, 3, "too many elements to move");
    const lua_Integer span = last - first;
    luaL_argcheck(lua, to <= LUA_MAXINTEGER - span, 4, "destination wrap around");
    // Going up would overwrite entries that are still to be read.
    const bool downward = to > first && to <= last && lua_compare(lua, 1, target, LUA_OPEQ) != 0;
    for (lua_Integer done = 0; done <= span; ++done) {
      const lua_Integer offset = downward ? span - done : done;
      CopyEntry(lua, first + offset, to + offset, target);
    }
  }
  lua_pushvalue(lua, target);
  return 1;
}

// A merge sort. Lua's own picks pivots by the clock, so equal entries end up in any order; and the
// C++ library's may leave its array if the comparison is no order.
int Sort(lua_State* lua) {
  constexpr int kComparison = 2, kEntries = 3;
  constexpr int kStepsPerEntry = 8;
  const lua_Integer length = LengthOfList(lua);
  if (length < 2) return 0;
  luaL_argcheck(lua, length < INT_MAX, 1, "array too big");
  if (!lua_isnoneornil(lua, kComparison)) luaL_checktype(lua, kComparison, LUA_TFUNCTION);
  lua_settop(lua, kComparison);
  Vm::Of(lua).Charge(kStepsPerEntry * length);
  const auto count = static_cast<int>(length);
  lua_createtable(lua, count, 0);
  for (int i = 1; i <= count; ++i) {
    lua_geti(lua, 1, i);
    lua_rawseti(lua, kEntries, i);
  }

  const auto less = [lua](int a, int b) {
    Vm::Of(lua).Charge(2);
    lua_settop(lua, kEntries);
    lua_pushvalue(lua, kComparison);
    lua_rawgeti(lua, kEntries, a);
    lua_rawgeti(lua, kEntries, b);
    if (lua_isnil(lua, kComparison)) return lua_compare(lua, -2, -1, LUA_OPLT) != 0;
    lua_call(lua, 2, 1);
    return lua_toboolean(lua, -1) != 0;
  };
  std::vector<int> order(count), merged(count);
  std::iota(order.begin(), order.end(), 1);
  for (int run = 1; run < count; run *= 2, order.swap(merged)) {
    const auto at = [&](int index) { return order.begin() + std::min(index, count); };
    for (int left = 0; left < count; left += 2 * run) {
      std::merge(at(left), at(left + run), at(left + run), at(left + 2 * run), &merged[left], less);
    }
  }
  for (int i = 0; i < count; ++i) {
    lua_rawgeti(lua, kEntries, order[i]);
    lua_seti(lua, 1, i + 1);
  }
  return 0;
}

}  // namespace

void MendTableLibrary(lua_State* lua) {
  constexpr luaL_Reg kReplaced[] = {{"concat", Concat}, {"insert", Insert}, {"move", Move},
                                    {"remove", Remove}, {"sort", Sort},     {}};
  luaL_setfuncs(lua, kReplaced, 0);
  Wrap(lua, "unpack", Unpack);
}

}  // namespace realmkeep::script
