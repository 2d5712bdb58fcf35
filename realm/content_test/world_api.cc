#include "realm/content_test/world_api.h"

#include <fmt/format.h>

#include <cmath>

#include "realm/content_test/proxies.h"

namespace realmkeep::content_test {
namespace {

using script::CheckText;
using script::Fail;
using script::PushText;

// What is easier said in Lua. It gets the rest of `world`, and returns the methods that only tests
// have. It is stripped as it loads, so that errors name the test's line and not one of these.
constexpr std::string_view kPrelude = R"lua(
local world, dungeon_of, players, show = ...

function world.spawn(prototype, place)
  return world.realm(dungeon_of(place)).spawn(prototype, place)
end

function world.player(name, place)
  if not place and not players then error("name a place, or add [players] to realm.toml", 0) end
  place = place or world.place(players.dungeon, players.x, players.y, players.z)
  local player = world.spawn(players and players.prototype or "", place)
  player:add("Name", { text = name or "Player" })
  return player
end

function world.all(dungeon, prototype)
  return world.realm(dungeon).instances(prototype)
end

function world.find(dungeon, prototype)
  return world.all(dungeon, prototype)[1] or error(("there is no %s in %s"):format(prototype, dungeon), 0)
end

local function equal(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for key, value in pairs(a) do if not equal(value, b[key]) then return false end end
  for key in pairs(b) do if a[key] == nil then return false end end
  return true
end

function expect(actual, expected)
  if not equal(actual, expected) then error(("expected %s, got %s"):format(show(expected), show(actual)), 0) end
end

local methods = {}
local steps = { n = { 0, -1 }, s = { 0, 1 }, e = { 1, 0 }, w = { -1, 0 } }

function methods:dungeon() return self.exists and dungeon_of(self) or nil end

function methods:walk(directions)
  for letter in directions:gmatch("%S") do
    local step = steps[letter] or error(("%q is none of n, s, e and w"):format(letter), 0)
    local moved, why, property, object = self:move(self:cell():offset(step[1], step[2]), self)
    if not moved then return false, why, property, object end
  end
  return true
end

function methods:walk_to(place)
  local path, why = self:path_to(place)
  if not path then return false, why end
  for _, cell in ipairs(path) do
    if self:dungeon() ~= cell.dungeon then return false, "a portal was in the way" end
    local moved, why, property, object = self:move(cell, self)
    if not moved then return false, why, property, object end
  end
  return true
end

return methods
)lua";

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
  lua_call(lua, 4, 1);
  OpenProxies(lua);
}

}  // namespace realmkeep::content_test
