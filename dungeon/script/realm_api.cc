#include "base/text.h"
#include "dungeon/command/command.h"
#include "dungeon/events.h"
#include "dungeon/kit/gathering.h"
#include "dungeon/rules/spawn.h"
#include "dungeon/script/api.h"
#include "dungeon/script/vm/keys.h"
#include "dungeon/script/vm/library.h"

namespace realmkeep::script {
namespace {

int Emit(Engine& engine) {
  Output event{.kind = Output::kEmit, .topic = std::string(CheckText(engine.lua(), 1))};
  lua_settop(engine.lua(), 2);
  const proto::Value value = ValueAt(engine.lua(), 2, &engine.stack());
  if (!lua_isnil(engine.lua(), 2)) luaL_checktype(engine.lua(), 2, LUA_TTABLE);
  event.text = (value.has_table() ? ToJson(value) : Json::Object()).text();
  engine.vm().Charge(std::ssize(event.topic) + std::ssize(event.text));
  engine.core().out_tray.Add(std::move(event));
  return 0;
}

int Broadcast(Engine& engine) {
  const std::string_view topic = CheckText(engine.lua(), 1);
  const absl::Status sent =
      engine.core().Broadcast(topic, EncodeBody(engine.lua(), 2, engine.stack()));
  if (!sent.ok()) Fail(engine.lua(), "the broadcast cannot be sent: {}", MessageOf(sent));
  return 0;
}

// Written as in a world's files: { Stack = { count = 5 }, Portable = true, Wander = false }.
std::vector<Patch> OverridesAt(Engine& engine, int index) {
  lua_State* const lua = engine.lua();
  std::vector<Patch> patches;
  if (lua_isnoneornil(lua, index)) return patches;
  luaL_checktype(lua, index, LUA_TTABLE);
  const int count = PushSortedKeys(lua, index);
  const int name = lua_gettop(lua) + 1, fields = name + 1;
  for (int i = 1; i <= count; ++i, lua_settop(lua, name - 1)) {
    luaL_argcheck(lua, lua_rawgeti(lua, name - 1, i) == LUA_TSTRING, index,
                  "its keys are the names of properties");
    const PropertyType& type = TypeAt(engine, name);
    lua_pushvalue(lua, name);
    if (lua_gettable(lua, index) == LUA_TBOOLEAN) {
      MergePatch(patches, {.type = &type, .removed = lua_toboolean(lua, fields) == 0});
      continue;
    }
    luaL_argcheck(
        lua, lua_istable(lua, fields), index,
        lua_pushfstring(lua, "%s takes a table of fields, true or false", type.name.c_str()));
    MergePatch(patches, engine.fields().PatchAt(type, fields));
  }
  engine.fields().CheckRoom(StateBytesOf(patches));
  return patches;
}

int Spawn(Engine& engine) {
  constexpr int kStepsPerObject = 200;
  DungeonCore& core = engine.core();
  const std::string_view prototype = CheckText(engine.lua(), 1);
  const auto before = static_cast<int64_t>(core.object_count());
  const Place place = engine.stack().PlaceAt(2);
  const absl::StatusOr<GameObject> made =
      SpawnPatched(core, prototype, OverridesAt(engine, 3), place);
  if (!made.ok()) Fail(engine.lua(), "{}", MessageOf(made.status()));
  kit::Stow(*made);
  engine.vm().Charge(kStepsPerObject *
                     std::max<int64_t>(static_cast<int64_t>(core.object_count()) - before, 1));
  return engine.stack().Return(*made);
}

int Try(Engine& engine) {
  lua_State* const lua = engine.lua();
  luaL_checktype(lua, 1, LUA_TFUNCTION);
  engine.fields().Try([&] {
    Savepoint savepoint(engine.core());
    const bool succeeded = CallProtected(lua, 2);
    if (succeeded) savepoint.Keep();
    return succeeded;
  });
  if (lua_toboolean(lua, 1) != 0) return lua_gettop(lua);
  if (lua_type(lua, -1) != LUA_TSTRING) return 2;
  // The reason is often for a player, who has no use for "scripts/shop.lua:12: ".
  const std::string_view error = TextAt(lua, -1), where = error.substr(0, error.find(": "));
  if (where == error || where.find(".lua:") == where.npos) return 2;
  return engine.stack().Return(false, error.substr(where.size() + 2), where);
}

int Find(Engine& engine) {
  // An empty string or `false` is how a field says "nobody".
  const bool nobody =
      lua_toboolean(engine.lua(), 1) == 0 ||
      (lua_type(engine.lua(), 1) == LUA_TSTRING && lua_rawlen(engine.lua(), 1) == 0);
  return engine.stack().Return(nobody ? GameObject() : engine.core().Find(engine.stack().IdAt(1)));
}

int Objects(Engine& engine) { return engine.stack().Return(ObjectsHaving(engine, 1)); }

int Instances(Engine& engine) {
  const auto prototype = engine.core().catalog->Find(CheckText(engine.lua(), 1));
  if (!prototype.ok()) Fail(engine.lua(), "{}", MessageOf(prototype.status()));
  std::vector<GameObject> objects = ObjectsHaving(engine, 2);
  std::erase_if(objects,
                [&](GameObject object) { return object.prototype() != (*prototype)->name; });
  return engine.stack().Return(objects);
}

int MakePlace(Engine& engine) {
  lua_State* const lua = engine.lua();
  const auto cell = Position::Checked(luaL_checkinteger(lua, 1), luaL_checkinteger(lua, 2),
                                      luaL_optinteger(lua, 3, 0));
  if (!cell.ok()) Fail(lua, "{}", MessageOf(cell.status()));
  return engine.stack().Return(*cell);
}

int Landmark(Engine& engine) {
  const FindLandmark question{CheckText(engine.lua(), 1)};
  const Savepoint read_only(engine.core());
  const GameObject answer = engine.core().Announce({}, question).object;
  return engine.stack().Return(answer ? Place(answer.position()) : Place());
}

int FindService(Engine& engine) {
  const std::string_view name = CheckText(engine.lua(), 1);
  if (const ObjectId id = engine.core().FindService(name)) return engine.stack().Return(id);
  std::vector<std::string_view> names;
  for (const auto& [known, prototype] : engine.core().catalog->logic().services)
    names.push_back(known);
  const std::string hint = DidYouMean(name, names);
  Fail(engine.lua(), "there is no service \"{}\"{}", name,
       hint.empty() ? "; name it under [services] in realm.toml" : hint);
}

// No name has the form of an id, so either will do.
int FindAccount(Engine& engine) {
  Stack& stack = engine.stack();
  const Border& border = engine.core().border;
  const bool is_name =
      stack.KindAt(1) != Stack::Kind::kObject && !ObjectId::Parse(CheckText(engine.lua(), 1));
  const std::optional<AccountEntry> account =
      is_name
          ? border.FindAccount(TextAt(engine.lua(), 1).substr(0, limits::kMaxAccountNameBytes + 1))
          : border.AccountOf(stack.IdAt(1));
  if (!account) return stack.Return(std::nullopt);
  lua_newtable(engine.lua());
  stack.SetField("name", account->name);
  stack.SetField("character", account->character);
  stack.SetField("role", command::kRoleNames[account->role]);
  stack.SetField("online", account->online);
  return 1;
}

int DungeonName(Engine& engine) { return engine.stack().Return(engine.core().name()); }

int GetBounds(Engine& engine) {
  const std::optional<Bounds>& bounds = engine.core().bounds();
  if (!bounds) return engine.stack().Return(std::nullopt);
  return engine.stack().Return(Position{bounds->west, bounds->north},
                               Position{bounds->east, bounds->south});
}

int Now(Engine& engine) {
  const Duration since_1970 = engine.core().now - engine.core().border.realm_time().unix_epoch;
  return engine.stack().Return(std::chrono::floor<Milliseconds>(since_1970).count());
}

int GetDate(Engine& engine) {
  const Date date = engine.core().date();
  Stack& stack = engine.stack();
  lua_newtable(engine.lua());
  stack.SetField("year", date.year);
  stack.SetField("day", date.day);
  stack.SetField("hour", date.hour);
  stack.SetField("minute", date.minute);
  stack.SetField("season", date.season);
  stack.SetField("moon", date.moon);
  stack.SetField("night", date.is_night());
  return 1;
}

constexpr Function kFunctions[] = {
    {"account", FindAccount, 100},
    {"service", FindService},
    {"bounds", GetBounds},
    {"broadcast", Broadcast, 200},
    {"date", GetDate},
    {"dungeon", DungeonName},
    {"emit", Emit, 200},
    {"find", Find},
    {"instances", Instances},
    {"landmark", Landmark, 200},
    {"now", Now},
    {"objects", Objects},
    {"place", MakePlace},
    {"spawn", Spawn},
    {"try", Try, 50},
};

}  // namespace

std::span<const Function> RealmFunctions() { return kFunctions; }

}  // namespace realmkeep::script
