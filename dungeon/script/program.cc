#include "dungeon/script/program.h"

#include <algorithm>
#include <charconv>
#include <set>

#include "base/hash.h"
#include "base/text.h"
#include "dungeon/rules/lifetime.h"
#include "dungeon/script/bridge_functions.h"
#include "dungeon/script/command_declarations.h"
#include "dungeon/script/events.h"
#include "dungeon/script/interpreter_pool.h"
#include "dungeon/script/panel_declarations.h"
#include "dungeon/script/vm/keys.h"

namespace realmkeep::script {
namespace {

// Turns what scripts have left in the tables of their properties into definitions.
class Reader {
 public:
  Reader(Interpreter& interpreter, std::shared_ptr<Program> program, Compiled& out)
      : lua_(interpreter.vm().lua()), program_(std::move(program)), out_(out) {
    // A world's own event comes first, so that no later standard one can break it.
    for (const std::string& name : interpreter.events()) {
      events_.push_back(DeclaredEvent(name, events_.size()));
      program_->events.push_back(events_.back().id);
    }
    for (const auto& standard : {CoreEvents(), MailEvents(), KitEvents(), InteractionEvents()}) {
      events_.insert(events_.end(), standard.begin(), standard.end());
    }
  }

  void Read(const Interpreter::Property& property) {
    property_ = &property;
    definition_ = {.name = property.name,
                   .fields = property.fields,
                   .internal_origin = internal::Origin::kScript};
    lua_settop(lua_, 0);
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, property.definition);
    guards_.clear();
    ReadGuards();
    ForEach(kDefinition, [&](const std::string& name) { ReadMember(name); });
    ForEachIn("range", [&](const std::string& name) { ReadRange(name); });
    ForEachIn("visibility", [&](const std::string& name) { ReadVisibility(name); });
    ForEachIn("migrate", [&](const std::string& name) { CheckMigration(name); });
    if (lua_getfield(lua_, kDefinition, "migrate") == LUA_TTABLE) {
      AddHandler(EventIdOf<Outdated>(), kOwnObject, {.name = "migrate", .where = property.where});
    }
    out_.properties.push_back(std::move(definition_));
  }

 private:
  static constexpr int kDefinition = 1;

  template <class... Args>
  void Error(fmt::format_string<Args...> format, Args&&... args) {
    out_.mistakes.push_back({property_->where.file, property_->where.number,
                             property_->name + fmt::format(format, std::forward<Args>(args)...)});
  }

  // Calls `visit(key)` for each entry with a name, with its value on top.
  void ForEach(int table, const std::function<void(const std::string&)>& visit) {
    const int count = PushSortedKeys(lua_, table);
    const int keys = lua_gettop(lua_);
    for (int i = 1; i <= count; ++i, lua_settop(lua_, keys)) {
      if (lua_rawgeti(lua_, keys, i) != LUA_TSTRING) continue;
      const std::string name(TextAt(lua_, -1));
      lua_gettable(lua_, table);
      visit(name);
    }
  }

  void ForEachIn(const char* key, const std::function<void(const std::string&)>& visit) {
    const int kind = lua_getfield(lua_, kDefinition, key);
    if (kind == LUA_TTABLE) ForEach(lua_gettop(lua_), visit);
    if (kind != LUA_TTABLE && kind != LUA_TNIL) Error(".{} must be a table", key);
  }

  const EventKind* EventOf(std::string_view handler) const {
    if (!handler.starts_with("on_")) return nullptr;
    const auto found = std::ranges::find(events_, handler.substr(3), &EventKind::name);
    return found != events_.end() ? &*found : nullptr;
  }

  std::string SuggestHandler(const std::string& name) const {
    std::vector<std::string> handlers;
    for (const EventKind& event : events_) handlers.push_back(fmt::format("on_{}", event.name));
    return DidYouMean(name, std::vector<std::string_view>(handlers.begin(), handlers.end()));
  }

  FieldDefinition* FindField(std::string_view name) {
    const auto found = std::ranges::find(definition_.fields, name, &FieldDefinition::name);
    return found != definition_.fields.end() ? &*found : nullptr;
  }

  void ReadMember(const std::string& name) {
    const bool is_function = lua_isfunction(lua_, -1) && lua_iscfunction(lua_, -1) == 0;
    if (is_function && FindField(name) != nullptr)
      return Error(".{} is a field and a function; rename one", name);
    if (!name.starts_with("on_")) return;
    const EventKind* event = EventOf(name);
    if (!is_function) return event != nullptr ? Error(".{} must be a Lua function", name) : void();
    const Line where = DefiningLine(lua_);
    if (event == nullptr) {
      const std::string hint = SuggestHandler(name);
      out_.mistakes.push_back(
          {where.file, where.number,
           fmt::format("no event calls {}:{}{}", property_->name, name,
                       hint.empty()
                           ? fmt::format("; declare one with realm.event(\"{}\")", name.substr(3))
                           : hint),
           /*warning=*/true});
      return;
    }
    constexpr int kRanges[] = {kOwnObject, 0, kWholeDungeon};
    Hook hook{.name = name,
              .where = where,
              .tell = event->tell,
              .judge = event->judge,
              .is_plain = event->is_plain};
    if (event->answer == EventKind::kCancels) hook.failure_cancels = guards_.contains(name);
    if (event->answer == EventKind::kCancels && hook.judge == nullptr) {
      hook.judge = [](Engine& engine, const void* /*event*/) {
        return lua_toboolean(engine.lua(), -1) != 0;
      };
    }
    AddHandler(event->id, kRanges[event->reach], std::move(hook));
  }

  void AddHandler(EventId event, int range, Hook hook) {
    hook.program = program_;
    hook.number = hooks_++;
    hook.property = property_->name;
    hook.title = fmt::format("{}:{}", hook.property, hook.name);
    definition_.handlers.push_back(
        {event, range, [hook = std::move(hook)](const PropertyRef& self, const void* told) {
           return Engine::For(DungeonCore::Of(self.dungeon()), hook.program)
               .Call(hook, self.object(), told);
         }});
  }

  void ReadGuards() {
    ForEachIn("failure_cancels", [&](const std::string& name) {
      const EventKind* event = EventOf(name);
      if (event == nullptr)
        return Error(".failure_cancels: there is no handler \"{}\"{}", name, SuggestHandler(name));
      if (event->answer != EventKind::kCancels)
        return Error(".failure_cancels: {} cannot cancel", name);
      if (lua_toboolean(lua_, -1) != 0) guards_.insert(name);
    });
    if (lua_getfield(lua_, kDefinition, "failure_cancels") == LUA_TTABLE &&
        luaL_len(lua_, -1) > 0) {
      Error(".failure_cancels names handlers as keys: {{ on_moving = true }}");
    }
  }

  void ReadRange(const std::string& name) {
    const EventKind* event = EventOf(name);
    if (event == nullptr)
      return Error(".range: there is no handler \"{}\"{}", name, SuggestHandler(name));
    if (event->reach != EventKind::kNear) return Error(".range: {} has no range", name);
    int whole = 0;
    lua_Integer cells = lua_tointegerx(lua_, -1, &whole);
    if (lua_type(lua_, -1) == LUA_TSTRING && TextAt(lua_, -1) == "dungeon") {
      cells = kWholeDungeon;
    } else if (whole == 0 || cells < 0 || cells > limits::kMaxEventRangeCells) {
      return Error(".range.{} must be from 0 to the limit of {} cells, or \"dungeon\"", name,
                   limits::kMaxEventRangeCells);
    }
    const auto handler = std::ranges::find(definition_.handlers, event->id, &Handler::event);
    if (handler != definition_.handlers.end()) handler->range = static_cast<int>(cells);
  }

  void ReadVisibility(const std::string& name) {
    constexpr std::string_view kChoices[] = {"everyone", "owner", "server"};
    FieldDefinition* field = FindField(name);
    if (field == nullptr) return Error(".visibility: there is no field \"{}\"", name);
    if (std::ranges::count(property_->stores, name) > 0)
      return Error(".visibility: {} is a store, which is never sent", name);
    const auto* choice =
        std::ranges::find(kChoices, lua_isstring(lua_, -1) != 0 ? TextAt(lua_, -1) : "");
    if (choice == std::end(kChoices)) {
      return Error(R"(.visibility.{} must be "everyone", "owner" or "server")", name);
    }
    field->visibility = static_cast<Visibility>(choice - kChoices);
  }

  void CheckMigration(const std::string& name) {
    if (FindField(name) != nullptr) {
      return Error(".migrate: \"{}\" is still a field; give the new one another name", name);
    }
    const bool renames =
        lua_type(lua_, -1) == LUA_TSTRING && FindField(TextAt(lua_, -1)) != nullptr;
    if (!renames && !lua_isfunction(lua_, -1)) {
      Error(".migrate.{} must be the name of a field, or a function(self, old)", name);
    }
  }

  lua_State* const lua_;
  const std::shared_ptr<Program> program_;
  Compiled& out_;
  std::vector<EventKind> events_;
  size_t hooks_ = 0;
  const Interpreter::Property* property_ = nullptr;
  PropertyDefinition definition_;
  // Its handlers whose failure cancels.
  std::set<std::string> guards_;
};

void Note(const std::optional<Failure>& failure, const std::string& file, Compiled& out) {
  if (!failure) return;
  const Line where = failure->where.value_or(Line{file});
  out.mistakes.push_back({where.file, where.number, failure->what});
}

void Parse(const Source& source, Vm& vm, Program& program, Compiled& out) {
  lua_State* const lua = vm.lua();
  const auto parse = [&] {
    const std::string name = "@" + source.path;
    if (luaL_loadbufferx(lua, source.text.data(), source.text.size(), name.c_str(), "t") !=
        LUA_OK) {
      return out.mistakes.push_back(SyntaxError(source.path, TextAt(lua, -1)));
    }
    program.chunks.push_back({source.path, Dump(lua, /*strip=*/false)});
    program.fingerprint = StableHash(source.text, program.fingerprint);
  };
  Note(vm.Run({}, parse), source.path, out);
}

void CheckIsFree(const Interpreter::Property& property, const PropertyRegistry& native,
                 Compiled& out) {
  const auto taken =
      std::ranges::find(native.definitions(), property.name, &PropertyDefinition::name);
  if (taken == native.definitions().end() || taken->internal_origin == internal::Origin::kKit)
    return;
  out.mistakes.push_back(
      {property.where.file, property.where.number,
       fmt::format("{} is a native property; choose another name", property.name)});
}

}  // namespace

// Lua says `name:line: what`.
Mistake SyntaxError(const std::string& path, std::string_view said) {
  const bool is_foreign = said.find("near '<\\") != said.npos;
  const std::string whole =
      fmt::format("{}{}", said,
                  is_foreign ? "; outside strings and comments Lua takes only ASCII, so look for a "
                               "curly quote or a non-breaking space"
                             : "");
  const std::string_view message = whole;
  Mistake mistake{path, 1, std::string(message)};
  for (size_t colon = message.find(':'); colon != message.npos;
       colon = message.find(':', colon + 1)) {
    const auto [end, error] = std::from_chars(&message[colon] + 1, message.end(), mistake.line);
    const std::string_view rest(end, message.end());
    if (error == std::errc() && rest.starts_with(": "))
      return {path, mistake.line, std::string(rest.substr(2))};
  }
  return mistake;
}

Compiled Compile(std::span<const Source> sources, const PropertyRegistry& native) {
  const auto program = std::make_shared<Program>();
  program->interpreters = std::make_shared<InterpreterPool>(*program);
  if (sources.empty()) return {.program = program, .logic = {.program = program}};
  Compiled out;
  auto first = std::make_unique<InterpreterPool::Entry>(*program);
  Interpreter& interpreter = first->interpreter;
  Vm& vm = interpreter.vm();
  for (const Source& source : sources) Parse(source, vm, *program, out);
  if (out.mistakes.empty()) Note(interpreter.Load({}), sources.front().path, out);
  const bool loaded = out.mistakes.empty();
  for (const auto& [where, text] : interpreter.printed()) {
    out.mistakes.push_back({where.file, where.number, "as it loads, it prints: " + text, true});
  }
  if (!loaded) return out;

  Reader reader(interpreter, program, out);
  for (const Interpreter::Property& property : interpreter.properties()) {
    CheckIsFree(property, native, out);
    Note(vm.Run({}, [&] { reader.Read(property); }), property.where.file, out);
  }
  ReadCommands(interpreter, program, native, out);
  ReadPanel(interpreter, native, out);
  if (std::ranges::all_of(out.mistakes, &Mistake::warning)) {
    out.program = out.logic.program = program;
    out.logic.bridge_functions = BridgeFunctionsOf(interpreter, program);
    program->interpreters->Return(std::move(first));
  } else {
    out.properties.clear();
  }
  return out;
}

}  // namespace realmkeep::script
