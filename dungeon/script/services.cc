#include "dungeon/script/services.h"

#include <algorithm>

#include "base/status.h"
#include "base/text.h"
#include "dungeon/script/engine.h"

namespace realmkeep::script {
namespace {

constexpr lua_Integer kLeastPeriodMs = 50;

bool IsBuiltIn(const Service& service) {
  const std::string& name = service.name;
  if (service.kind == Service::kCommand) return name == "announce" || name == "kick";
  return service.kind == Service::kBoard &&
         (name == "realm" || name == "dungeons" || name == "online");
}

absl::StatusOr<proto::Value> Run(Engine& engine, size_t number, bool may_change,
                                 const proto::Value& argument) {
  ++engine.core().script_calls;
  Savepoint savepoint(engine.core());
  proto::Value result;
  const std::optional<Failure> failure = engine.Attempt({}, [&] {
    engine.PushService(number);
    PushValue(engine.lua(), argument, engine.stack());
    lua_call(engine.lua(), 1, 1);
    result = ValueAt(engine.lua(), lua_gettop(engine.lua()), &engine.stack());
  });
  if (failure) {
    return Refused("{}{}", failure->where ? failure->where->ToString() + ": " : "", failure->what);
  }
  if (may_change) savepoint.Keep();
  return result;
}

}  // namespace

Service ReadService(lua_State* lua, Service::Kind kind,
                    std::span<const Interpreter::Declared> earlier) {
  const Line where = RunningLine(lua).value_or(Line());
  Service service{.kind = kind,
                  .name = std::string(CheckText(lua, 1)),
                  .dungeon = std::string(CheckText(lua, 2)),
                  .file = where.file,
                  .line = where.number};
  if (service.name.empty() || Printable(service.name) != service.name) {
    Fail(lua, "its name must be plain text, and not empty");
  }
  if (const absl::Status named = CheckDungeonName(service.dungeon); !named.ok()) {
    Fail(lua, "{}", MessageOf(named));
  }
  if (IsBuiltIn(service)) Fail(lua, "\"{}\" is the realm's own; choose another name", service.name);
  for (const auto& [other, function] : earlier) {
    if (other.kind != kind || other.name != service.name) continue;
    Fail(lua, "\"{}\" is already defined at {}:{}; rename one", other.name, other.file, other.line);
  }
  if (earlier.size() == limits::kMaxScriptServices) {
    Fail(lua, "a world may have {} boards, sweeps and bridge commands", earlier.size());
  }
  if (kind != Service::kCommand) {
    const lua_Integer ms = luaL_checkinteger(lua, 3);
    if (ms < kLeastPeriodMs || ms > limits::kMaxTimerDelayMs) {
      Fail(lua, "its period must be from {} ms to 100 years", kLeastPeriodMs);
    }
    service.period = Milliseconds(ms);
  }
  const int function = kind == Service::kCommand ? 3 : 4;
  luaL_checktype(lua, function, LUA_TFUNCTION);
  lua_settop(lua, function);
  return service;
}

std::vector<Service> ServicesOf(const Interpreter& interpreter,
                                const std::shared_ptr<const Program>& program) {
  std::vector<Service> services;
  for (const auto& [declared, function] : interpreter.services()) {
    const size_t number = services.size();
    const bool may_change = declared.kind == Service::kCommand;
    services.push_back(declared);
    services.back().run = [=](DungeonCore& core, const proto::Value& argument) {
      return Run(Engine::For(core, program), number, may_change, argument);
    };
  }
  return services;
}

}  // namespace realmkeep::script
