// A length can be false, or enormous in a table of a few entries. So each function here asks for it
// once, and pays for every entry that it touches.

#include <algorithm>
#include <numeric>
#include <vector>

#include "dungeon/script/vm/library.h"
#include "dungeon/script/vm/vm.h"

namespace realmkeep::script {
namespace {

lua_Integer LengthOfList(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  return std::clamp<lua_Integer>(luaL_len(lua, 1), 0, LUA_MAXINTEGER - 1);
}

void ChargeForRange(lua_State* lua, lua_Integer first, lua_Integer last) {
  const double count = static_cast<double>(last) - static_cast<double>(first) + 1;
  Vm::Of(lua).Charge(static_cast<int64_t>(std::clamp(count, 0.0, 1e15)));
}

void CopyEntry(lua_State* lua, lua_Integer from, lua_Integer to) {
  lua_geti(lua, 1, from);
  lua_seti(lua, 1, to);
}

int Insert(lua_State* lua) {
  const lua_Integer end = LengthOfList(lua) + 1;
  if (lua_gettop(lua) != 2 && lua_gettop(lua) != 3) Fail(lua, "insert takes 2 or 3 arguments");
  const lua_Integer at = lua_gettop(lua) == 3 ? luaL_checkinteger(lua, 2) : end;
  luaL_argcheck(lua, at >= 1 && at <= end, 2, "position out of bounds");
  ChargeForRange(lua, at, end);
  for (lua_Integer i = end; i > at; --i) CopyEntry(lua, i - 1, i);
  lua_seti(lua, 1, at);
  return 0;
}

int Remove(lua_State* lua) {
  const lua_Integer last = LengthOfList(lua);
  const lua_Integer at = luaL_optinteger(lua, 2, last);
  luaL_argcheck(lua, at == last || (at >= 1 && at <= last + 1), 2, "position out of bounds");
  ChargeForRange(lua, at, last);
  lua_geti(lua, 1, at);
  for (lua_Integer i = at; i < last; ++i) CopyEntry(lua, i + 1, i);
  lua_pushnil(lua);
  lua_seti(lua, 1, std::max(at, last));
  return 1;
}

// For a function whose last two arguments are an optional range.
template <int kFirst>
int WithRange(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, kFirst + 1);
  if (lua_isnil(lua, -1)) {
    lua_pushinteger(lua, LengthOfList(lua));
    lua_replace(lua, kFirst + 1);
  }
  ChargeForRange(lua, luaL_optinteger(lua, kFirst, 1), luaL_checkinteger(lua, kFirst + 1));
  return CallWrapped(lua);
}

int Move(lua_State* lua) {
  ChargeForRange(lua, luaL_checkinteger(lua, 2), luaL_checkinteger(lua, 3));
  return CallWrapped(lua);
}

// A merge sort. Lua's own picks pivots by the clock, so equal entries end up in any order; and the
// C++ library's may leave its array if the comparison is no order.
int Sort(lua_State* lua) {
  constexpr int kComparison = 2, kEntries = 3;
  const lua_Integer length = LengthOfList(lua);
  if (!lua_isnoneornil(lua, kComparison)) luaL_checktype(lua, kComparison, LUA_TFUNCTION);
  lua_settop(lua, kComparison);
  for (int pass = 0; pass < 8; ++pass) ChargeForRange(lua, 1, length);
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
  constexpr luaL_Reg kReplaced[] = {{"insert", Insert}, {"remove", Remove}, {"sort", Sort}, {}};
  luaL_setfuncs(lua, kReplaced, 0);
  Wrap(lua, "concat", WithRange<3>);
  Wrap(lua, "move", Move);
  Wrap(lua, "unpack", WithRange<2>);
}

}  // namespace realmkeep::script
