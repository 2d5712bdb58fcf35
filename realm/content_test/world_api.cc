#include "realm/content_test/world_api.h"

#include <fmt/format.h>

#include <cmath>

#include "realm/content_test/player_api.h"
#include "realm/content_test/prelude.h"
#include "realm/content_test/proxies.h"

namespace realmkeep::content_test {
namespace {

using script::CheckText;
using script::Fail;
using script::PushText;

Duration DurationAt(lua_State* lua, double ms) {
  luaL_argcheck(lua, ms >= 0 && ms <= limits::kMaxTimerDelayMs, 1,
                "it must be from 0 ms to 100 years");
  return Duration(std::llround(ms * 1000));
}

void PushList(lua_State* lua, const auto& items, auto push) {
  lua_newtable(lua);
  for (lua_Integer index = 0; const auto& item : items) {
    push(item);
    lua_rawseti(lua, -2, ++index);
  }
}

void SetText(lua_State* lua, const char* key, std::string_view text) {
  PushText(lua, text);
  lua_setfield(lua, -2, key);
}

int RealmIn(lua_State* lua) {
  luaL_argcheck(lua, !CheckText(lua, 1).empty(), 1, "name a dungeon");
  Bench::Of(lua).Push({.dungeon = std::string(CheckText(lua, 1))});
  return 1;
}

int MakePlace(lua_State* lua) {
  luaL_argcheck(lua, !CheckText(lua, 1).empty(), 1, "name a dungeon");
  const Proxy realm{.dungeon = std::string(CheckText(lua, 1))};
  const bool by_name = lua_type(lua, 2) == LUA_TSTRING;
  Bench::Of(lua).Perform(realm, script::Operation::kCall, by_name ? "landmark" : "place", 2);
  if (lua_isnil(lua, -1)) Fail(lua, "{} has no landmark \"{}\"", realm.dungeon, CheckText(lua, 2));
  return 1;
}

int ObjectWithId(lua_State* lua) {
  const std::optional<ObjectId> id = ObjectId::Parse(CheckText(lua, 1));
  luaL_argcheck(lua, id.has_value(), 1, "it is no id");
  Proxy object;
  SetId(*id, *object.operand.value.mutable_object());
  Bench::Of(lua).Push(object);
  return 1;
}

int Dungeons(lua_State* lua) {
  Bench& bench = Bench::Of(lua);
  PushList(lua, bench.Check(bench.test_realm().DungeonNames()),
           [&](const std::string& name) { PushText(lua, name); });
  return 1;
}

int Wait(lua_State* lua) {
  Bench& bench = Bench::Of(lua);
  bench.Check(bench.test_realm().Wait(DurationAt(lua, luaL_checknumber(lua, 1))));
  return 0;
}

template <bool kSave>
int Restart(lua_State* lua) {
  Bench& bench = Bench::Of(lua);
  bench.Check(bench.test_realm().Restart(DurationAt(lua, luaL_optnumber(lua, 1, 0)), kSave));
  return 0;
}

int Told(lua_State* lua) {
  Bench& bench = Bench::Of(lua);
  const ObjectId player = IdOf(bench.ProxyAt(1).operand.value.object());
  PushText(lua, fmt::to_string(fmt::join(bench.test_realm().TakeTold(player), "\n")));
  return 1;
}

int Emitted(lua_State* lua) {
  PushList(lua, Bench::Of(lua).test_realm().TakeEmitted(), [&](const Output& event) {
    lua_newtable(lua);
    SetText(lua, "kind", event.topic);
    SetText(lua, "json", event.text);
  });
  return 1;
}

int Failures(lua_State* lua) {
  PushList(lua, Bench::Of(lua).test_realm().TakeFailures(), [&](const script::Failure& failure) {
    PushText(lua, failure.where->ToString() + ": " + failure.what);
  });
  return 1;
}

int DungeonOf(lua_State* lua) {
  Bench& bench = Bench::Of(lua);
  PushText(lua, bench.DungeonOf(bench.ProxyAt(1)));
  return 1;
}

// Takes an object, the name of a method that scripts have, and its arguments.
int CallAsScript(lua_State* lua) {
  Bench& bench = Bench::Of(lua);
  std::string method(CheckText(lua, 2));
  lua_remove(lua, 2);
  return bench.Perform(bench.ProxyAt(1), script::Operation::kCall, std::move(method), 1);
}

int Show(lua_State* lua) {
  if (!lua_istable(lua, 1) && lua_type(lua, 1) != LUA_TSTRING) {
    luaL_tolstring(lua, 1, nullptr);
    return 1;
  }
  PushText(lua, ToJson(script::ValueAt(lua, 1, &Bench::Of(lua))).text());
  return 1;
}

void PushPlayers(lua_State* lua, const std::optional<Settings::Players>& players) {
  if (!players) return lua_pushnil(lua);
  lua_newtable(lua);
  SetText(lua, "prototype", players->prototype);
  SetText(lua, "dungeon", players->dungeon);
  for (const auto& [axis, value] :
       {std::pair("x", players->at.x), {"y", players->at.y}, {"z", players->at.z}}) {
    lua_pushinteger(lua, value);
    lua_setfield(lua, -2, axis);
  }
}

}  // namespace

void OpenWorldApi(lua_State* lua) {
  constexpr luaL_Reg kFunctions[] = {{"crash", Restart<false>},
                                     {"dungeons", Dungeons},
                                     {"emitted", Emitted},
                                     {"failures", Failures},
                                     {"object", ObjectWithId},
                                     {"place", MakePlace},
                                     {"realm", RealmIn},
                                     {"restart", Restart<true>},
                                     {"told", Told},
                                     {"wait", Wait},
                                     {}};
  if (luaL_loadbufferx(lua, kPrelude.data(), kPrelude.size(), "=prelude", "t") != LUA_OK)
    lua_error(lua);
  const std::string stripped = script::Dump(lua, /*strip=*/true);
  if (luaL_loadbufferx(lua, stripped.data(), stripped.size(), "", "b") != LUA_OK) lua_error(lua);

  lua_newtable(lua);
  luaL_setfuncs(lua, kFunctions, 0);
  lua_pushvalue(lua, -1);
  lua_setglobal(lua, "world");
  lua_pushcfunction(lua, DungeonOf);
  PushPlayers(lua, Bench::Of(lua).test_realm().settings().players);
  lua_pushcfunction(lua, Show);
  PushPlayerFunctions(lua);
  lua_pushcfunction(lua, CallAsScript);
  lua_call(lua, 6, 1);
  OpenProxies(lua);
}

}  // namespace realmkeep::content_test
