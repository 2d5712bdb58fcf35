#include "dungeon/script/eval.h"

#include <absl/cleanup/cleanup.h>

#include <set>

#include "dungeon/border/failure.h"
#include "dungeon/script/engine.h"
#include "dungeon/script/vm/freeze.h"
#include "dungeon/script/vm/inspect.h"
#include "dungeon/script/vm/library.h"

namespace realmkeep::script {
namespace {

using proto::admin::EvalReply;
using proto::admin::EvalRequest;

constexpr const char* kFile = "eval";

class Evaluation {
 public:
  Evaluation(Engine& engine, const EvalRequest& request, EvalReply& reply)
      : engine_(engine), lua_(engine.lua()), request_(request), reply_(reply) {}

  // On an empty stack.
  void Run() {
    PushGlobals();
    if (!PushChunk()) return;
    lua_pushvalue(lua_, kGlobals);
    lua_setupvalue(lua_, -2, 1);
    lua_call(lua_, 0, LUA_MULTRET);
    const int last = lua_gettop(lua_);
    luaL_checkstack(lua_, LUA_MINSTACK, nullptr);
    if (request_.lists_members()) return ListMembers(last);
    engine_.fields().WriteBack();
    for (int index = kGlobals + 1; index <= last; ++index) Describe(index, *reply_.add_values());
    if (request_.has_variables())
      reply_.set_variables(Encode(lua_, kGlobals, &engine_.stack(), "a console's variable"));
  }

 private:
  static constexpr int kGlobals = 1;
  static constexpr size_t kMostTextBytes = 16'000;

  // A console's variables stand before the real ones, which cannot be written.
  void PushGlobals() {
    if (!request_.has_variables()) return void(lua_pushglobaltable(lua_));
    PushEncoded(lua_, request_.variables(), engine_.stack());
    if (!lua_istable(lua_, kGlobals)) {
      lua_settop(lua_, 0);
      lua_newtable(lua_);
    }
    lua_newtable(lua_);
    lua_pushglobaltable(lua_);
    lua_setfield(lua_, -2, "__index");
    lua_setmetatable(lua_, kGlobals);
  }

  bool PushChunk() {
    const std::string name = fmt::format("@{}", kFile);
    for (const std::string& code : {"return " + request_.code(), request_.code()}) {
      lua_settop(lua_, kGlobals);
      if (luaL_loadbufferx(lua_, code.data(), code.size(), name.c_str(), "t") == LUA_OK)
        return true;
    }
    const Mistake mistake = SyntaxError(kFile, TextAt(lua_, -1));
    reply_.mutable_failure()->set_where(Line{kFile, mistake.line}.ToString());
    reply_.mutable_failure()->set_message(mistake.message);
    reply_.set_is_incomplete(mistake.message.ends_with("<eof>"));
    return false;
  }

  // A property is shown as its fields. What JSON cannot hold is given as its text.
  void Describe(int index, EvalReply::Result& result) {
    if (engine_.stack().KindAt(index) == Stack::Kind::kProperty) ReplaceByFields(index);
    if (HasOwnText(lua_, index)) {
      PushAsText(lua_, index);
      lua_replace(lua_, index);
    }
    result.set_text(Inspect(lua_, index, kMostTextBytes));
    engine_.vm().ChargeForBytes(result.text().size());
    const bool is_string = lua_type(lua_, index) == LUA_TSTRING;
    const std::string_view text = is_string ? TextAt(lua_, index) : result.text();
    result.set_json(Json(text.substr(0, kMostTextBytes)).text());
    const int top = lua_gettop(lua_);
    lua_pushcfunction(lua_, WriteJson);
    lua_pushvalue(lua_, index);
    lua_pushlightuserdata(lua_, result.mutable_json());
    CallProtected(lua_, top + 1);
    lua_settop(lua_, top);
  }

  static int WriteJson(lua_State* lua) {
    const proto::Value value = ValueAt(lua, 1, &Interpreter::Of(lua).engine().stack());
    *static_cast<std::string*>(lua_touserdata(lua, 2)) = ToJson(value).text();
    return 0;
  }

  void ReplaceByFields(int index) {
    const auto [slot, type] = engine_.stack().PropertyAt(index);
    lua_newtable(lua_);
    for (const std::string_view name : LiveFieldNames(*type.defaults->GetDescriptor())) {
      PushText(lua_, name);
      lua_pushvalue(lua_, -1);
      lua_gettable(lua_, index);
      if (engine_.stack().KindAt(-1) == Stack::Kind::kStore) {
        lua_pop(lua_, 1);
        lua_pushliteral(lua_, "a store");
      }
      lua_rawset(lua_, -3);
    }
    lua_replace(lua_, index);
  }

  void ListMembers(int value) {
    std::set<std::string> names;
    const auto add_keys_of_top = [&] {
      if (!lua_istable(lua_, -1)) return;
      PushContents(lua_, lua_gettop(lua_));
      for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
        if (lua_type(lua_, -2) == LUA_TSTRING) names.emplace(TextAt(lua_, -2));
      }
    };
    const auto add = [&](const char* library, std::span<const std::string_view> attributes = {}) {
      lua_getfield(lua_, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
      lua_getfield(lua_, -1, library);
      add_keys_of_top();
      for (const std::string_view name : attributes) names.emplace(name);
    };
    add_keys_of_top();
    if (request_.code().empty()) add(LUA_GNAME);
    if (lua_type(lua_, value) == LUA_TSTRING) add(LUA_STRLIBNAME);
    switch (engine_.stack().KindAt(value)) {
      case Stack::Kind::kNone:
        break;
      case Stack::Kind::kObject:
        add("object", {{"exists", "id", "prototype"}});
        break;
      case Stack::Kind::kStore:
        add("store");
        break;
      case Stack::Kind::kProperty: {
        const PropertyType& type = engine_.stack().PropertyAt(value).type;
        add("property", LiveFieldNames(*type.defaults->GetDescriptor()));
        names.emplace("object");
        engine_.bindings().PushDefinition(type);
        add_keys_of_top();
        break;
      }
      default:
        add("place", {{"holder", "x", "y", "z"}});
    }
    for (const std::string& name : names) reply_.add_members(name);
  }

  Engine& engine_;
  lua_State* const lua_;
  const EvalRequest& request_;
  EvalReply& reply_;
};

}  // namespace

EvalReply Evaluate(DungeonCore& core, const EvalRequest& request) {
  Engine& engine = Engine::For(core, core.catalog->logic().program);
  // An experiment must not raise the operator's alarms, nor cut a later handler's budget.
  std::vector<Output> nested;
  engine.DivertFailures(&nested);
  const absl::Cleanup restore = [&, overruns = core.overruns, failures = core.script_failures] {
    engine.DivertFailures(nullptr);
    core.overruns = overruns;
    core.script_failures = failures;
  };

  EvalReply reply;
  Savepoint savepoint(core);
  const size_t drafts = core.out_tray.size();
  const std::optional<Failure> failure =
      engine.Attempt({}, {"the chunk"}, [&] { Evaluation(engine, request, reply).Run(); });
  if (failure) {
    reply.Clear();
    *reply.mutable_failure() =
        ScriptFailureOf({.topic = failure->where.value_or(Line{kFile}).ToString(),
                         .text = failure->what,
                         .detail = failure->detail});
  }
  for (const Output* print : core.out_tray.PrintsSince(drafts)) reply.add_printed(print->text);
  for (const Output& output : nested) *reply.add_nested_failures() = ScriptFailureOf(output);
  if (request.commit() && !request.lists_members()) savepoint.Keep();
  return reply;
}

}  // namespace realmkeep::script
