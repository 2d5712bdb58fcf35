#include <cmath>

#include "base/text.h"
#include "dungeon/script/api.h"

namespace realmkeep::script {
namespace {

PropertyRef SelfProperty(Engine& engine) {
  const auto [slot, type] = engine.stack().PropertyAt(1);
  return {engine.core().Handle(slot), &type};
}

std::string_view TimerNameAt(lua_State* lua, int index) {
  constexpr size_t kMostBytes = 256;
  const std::string_view name = lua_isnoneornil(lua, index) ? "" : CheckText(lua, index);
  if (name.size() > kMostBytes) Fail(lua, "a timer's name may have {} bytes", kMostBytes);
  return name;
}

Duration DurationAt(lua_State* lua, int index) {
  const double ms = luaL_checknumber(lua, index);
  luaL_argcheck(lua, ms >= 0 && ms <= limits::kMaxTimerDelayMs, index,
                "it must be from 0 ms to 100 years");
  return Duration(std::llround(ms * 1000));
}

bool CountsDowntime(lua_State* lua, int options) {
  if (lua_isnoneornil(lua, options)) return false;
  luaL_checktype(lua, options, LUA_TTABLE);
  if (lua_getfield(lua, options, "downtime") != LUA_TBOOLEAN) {
    Fail(lua, "a timer has one option: {{ downtime = true }}");
  }
  return lua_toboolean(lua, -1) != 0;
}

int StartTimer(Engine& engine, bool repeats) {
  lua_State* const lua = engine.lua();
  const PropertyRef self = SelfProperty(engine);
  // A timer that starts itself again must let time pass, or a simulated clock would stand still.
  const Duration delay =
      std::max<Duration>(DurationAt(lua, 2), Milliseconds(limits::kMinTimerPeriodMs));
  const std::string_view name = TimerNameAt(lua, 3);
  engine.fields().CheckRoom(sizeof(Timer) + name.size());
  self.StartTimer(name, {delay, repeats ? delay : Duration::zero(), CountsDowntime(lua, 4)});
  return 0;
}

int StopTimer(Engine& engine) {
  SelfProperty(engine).StopTimer(TimerNameAt(engine.lua(), 2));
  return 0;
}

// Each keeps a copy of the object's timers, to undo it.
constexpr int kStepsPerTimer = 2000;

constexpr Function kPropertyMethods[] = {
    {"after", [](Engine& engine) { return StartTimer(engine, false); }, kStepsPerTimer},
    {"cancel", StopTimer, kStepsPerTimer},
    {"every", [](Engine& engine) { return StartTimer(engine, true); }, kStepsPerTimer},
};

}  // namespace

std::span<const Function> PropertyMethods() { return kPropertyMethods; }

bool PushFromDefinition(Engine& engine, Held self) {
  lua_State* const lua = engine.lua();
  engine.bindings().PushDefinition(self.type);
  if (lua_isnil(lua, -1)) return false;
  lua_pushvalue(lua, 2);
  return lua_gettable(lua, -2) != LUA_TNIL;
}

void FailAsNoField(Engine& engine, Held self) {
  const std::string_view name = CheckText(engine.lua(), 2);
  const std::string hint = DidYouMean(name, LiveFieldNames(*self.type.defaults->GetDescriptor()));
  Fail(engine.lua(), "{} has no field \"{}\"{}", self.type.name, name,
       hint.empty() ? "; fields are declared, with a default, in realm.property" : hint);
}

}  // namespace realmkeep::script
