#include "dungeon/events.h"
#include "dungeon/rules/spawn.h"
#include "dungeon/script/api.h"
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

int Spawn(Engine& engine) {
  constexpr int kStepsPerObject = 200;
  DungeonCore& core = engine.core();
  const std::string_view prototype = CheckText(engine.lua(), 1);
  const auto before = static_cast<int64_t>(core.object_count());
  const absl::StatusOr<GameObject> made = core.Spawn(prototype, engine.stack().PlaceAt(2));
  if (!made.ok()) Fail(engine.lua(), "{}", MessageOf(made.status()));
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
    {"bounds", GetBounds},    {"broadcast", Broadcast, 200}, {"date", GetDate},
    {"dungeon", DungeonName}, {"emit", Emit, 200},           {"find", Find},
    {"instances", Instances}, {"landmark", Landmark, 200},   {"now", Now},
    {"objects", Objects},     {"place", MakePlace},          {"spawn", Spawn},
    {"try", Try, 50},
};

}  // namespace

std::span<const Function> RealmFunctions() { return kFunctions; }

}  // namespace realmkeep::script
