#include "dungeon/script/bridge_functions.h"

#include <algorithm>

#include "base/status.h"
#include "base/text.h"
#include "dungeon/script/engine.h"

namespace realmkeep::script {
namespace {

constexpr lua_Integer kLeastPeriodMs = 50;

bool IsBuiltIn(const BridgeFunction& function) {
  const std::string& name = function.name;
  if (function.kind == BridgeFunction::kCommand) return name == "announce" || name == "kick";
  return function.kind == BridgeFunction::kBoard &&
         (name == "realm" || name == "dungeons" || name == "online");
}

absl::StatusOr<proto::Value> Run(Engine& engine, size_t number, const BridgeFunction& function,
                                 const proto::Value& argument) {
  ++engine.core().script_calls;
  Savepoint savepoint(engine.core());
  proto::Value result;
  const std::optional<Failure> failure = engine.Attempt({}, {function.name}, [&] {
    engine.PushBridgeFunction(number);
    PushValue(engine.lua(), argument, engine.stack());
    lua_call(engine.lua(), 1, 1);
    result = ValueAt(engine.lua(), lua_gettop(engine.lua()), &engine.stack());
  });
  const bool may_change = function.kind == BridgeFunction::kCommand;
  if (failure) {
    const std::string where =
        failure->where.value_or(Line{function.file, function.line}).ToString();
    engine.core().border.Show(
        {.kind = Output::kFailure,
         .topic = where,
         .text = fmt::format("\"{}\" failed: {}", function.name, failure->what),
         .detail = failure->detail});
    return Refused("{}{}", failure->where ? failure->where->ToString() + ": " : "", failure->what);
  }
  if (may_change) savepoint.Keep();
  return result;
}

}  // namespace

BridgeFunction ReadBridgeFunction(lua_State* lua, BridgeFunction::Kind kind,
                                  std::span<const Interpreter::Declared> earlier) {
  const Line where = RunningLine(lua).value_or(Line());
  BridgeFunction function{.kind = kind,
                          .name = std::string(CheckText(lua, 1)),
                          .dungeon = std::string(CheckText(lua, 2)),
                          .file = where.file,
                          .line = where.number};
  if (function.name.empty() || Printable(function.name) != function.name) {
    Fail(lua, "its name must be plain text, and not empty");
  }
  if (const absl::Status named = CheckDungeonName(function.dungeon); !named.ok()) {
    Fail(lua, "{}", MessageOf(named));
  }
  if (IsBuiltIn(function))
    Fail(lua, "\"{}\" is the realm's own; choose another name", function.name);
  for (const auto& [other, body] : earlier) {
    if (other.kind != kind || other.name != function.name) continue;
    Fail(lua, "\"{}\" is already defined at {}:{}; rename one", other.name, other.file, other.line);
  }
  if (earlier.size() == limits::kMaxBridgeFunctions) {
    Fail(lua, "a world may have {} boards, sweeps and bridge commands", earlier.size());
  }
  if (kind != BridgeFunction::kCommand) {
    const lua_Integer ms = luaL_checkinteger(lua, 3);
    if (ms < kLeastPeriodMs || ms > limits::kMaxTimerDelayMs) {
      Fail(lua, "its period must be from {} ms to 100 years", kLeastPeriodMs);
    }
    function.period = Milliseconds(ms);
  }
  const int body = kind == BridgeFunction::kCommand ? 3 : 4;
  luaL_checktype(lua, body, LUA_TFUNCTION);
  lua_settop(lua, body);
  return function;
}

std::vector<BridgeFunction> BridgeFunctionsOf(const Interpreter& interpreter,
                                              const std::shared_ptr<const Program>& program) {
  std::vector<BridgeFunction> bridge_functions;
  for (const auto& [declared, body] : interpreter.bridge_functions()) {
    const size_t number = bridge_functions.size();
    bridge_functions.push_back(declared);
    bridge_functions.back().run = [=, declared = declared](DungeonCore& core,
                                                           const proto::Value& argument) {
      return Run(Engine::For(core, program), number, declared, argument);
    };
  }
  return bridge_functions;
}

}  // namespace realmkeep::script
