#include "dungeon/script/engine.h"

#include <algorithm>
#include <stdexcept>

#include "base/text.h"
#include "dungeon/script/events.h"
#include "dungeon/script/migration.h"
#include "dungeon/script/traceback.h"

namespace realmkeep::script {

Engine::Engine(DungeonCore& core, std::shared_ptr<const Program> program)
    : core_(core),
      catalog_(core.catalog),
      program_(std::move(program)),
      interpreter_(*program_),
      lua_(interpreter_.vm().lua()),
      stack_(lua_, core),
      fields_(lua_, core, stack_) {}

Engine& Engine::Start(DungeonCore& core, const std::shared_ptr<const Program>& program) {
  core.script_state.reset();
  std::unique_ptr<Engine> engine(new Engine(core, program));
  // The compiler has seen this end, so a slower moment must not fail it now.
  constexpr Budget kAmple{2 * limits::kMaxScriptSteps, std::chrono::minutes(1)};
  if (const std::optional<Failure> failure = engine->interpreter_.Load(kAmple)) {
    throw std::runtime_error("the scripts did not load: " + failure->what);
  }
  engine->interpreter_.Attach(*engine);
  core.script_state = std::move(engine);
  return static_cast<Engine&>(*core.script_state);
}

Verdict Engine::Call(const Hook& hook, GameObject object, const void* event) {
  if (hook.number >= bindings_.size()) bindings_.resize(hook.number + 1);
  const Slot slot = core_.Resolve(object);
  bool cancels = false;
  const Callee callee{hook.title, slot, hook.tell, event};
  const std::optional<Failure> failure = AttemptFor(hook.number, callee, [&] {
    if (bindings_[hook.number].type == nullptr) Bind(hook);
    const Held self{slot, *bindings_[hook.number].type};
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, bindings_[hook.number].value);
    if (hook.tell == nullptr) return Migrate(*this, self);
    stack_.Push(self);
    const int told = hook.tell(*this, event);
    if (told == Hook::kUnheard) return;
    lua_call(lua_, 1 + told, 1);
    cancels = hook.judge != nullptr && hook.judge(*this, event);
  });
  if (failure) {
    core_.dispatcher.NoteFailure();
    Report(callee, hook.where, *failure);
  }
  return (failure ? hook.failure_cancels : cancels) ? Verdict::kCancel : Verdict::kAllow;
}

void Engine::Bind(const Hook& hook) {
  const PropertyType* type = catalog_->types().Find(hook.property);
  PushDefinition(*type);
  lua_getfield(lua_, -1, hook.name.c_str());
  bindings_[hook.number].value = luaL_ref(lua_, LUA_REGISTRYINDEX);
  bindings_[hook.number].type = type;
  lua_pop(lua_, 1);
}

void Engine::RestoreUpvalues(std::optional<Failure>& failure) {
  std::optional<Failure> changed = interpreter_.upvalues().Restore(lua_);
  if (failure || !changed) return;
  failure = {changed->where, fmt::format("{}: {}", changed->what, kWhereStateBelongs)};
}

void Engine::NoteOverrun(uint64_t function, Slot slot, const char* why_short, Failure& failure) {
  if (why_short == nullptr)
    return budget_policy_.NoteOverrun(function, core_.table[slot].id, core_.now);
  failure.what += fmt::format(", which is short because {}", why_short);
}

// The prints go with the undoing, and an argument may be an object that it brings back.
void Engine::UndoAndExplain(std::optional<Savepoint>& savepoint, size_t drafts, Failure& failure) {
  ++core_.script_failures;
  const std::string prints = DescribePrints(core_.out_tray.PrintsSince(drafts));
  savepoint.reset();
  failure.detail = DescribeTraceback(*this, *running_, failure) + prints;
}

void Engine::Report(const Callee& callee, const Line& fallback, const Failure& failure) {
  Output output{.kind = Output::kFailure,
                .object = core_.table[callee.slot].id,
                .topic = failure.where.value_or(fallback).ToString(),
                .text = fmt::format("{} ({} of {} was undone)", failure.what, callee.title,
                                    core_.Describe(callee.slot)),
                .detail = failure.detail};
  if (diverted_ == nullptr) return core_.border.Show(output);
  if (diverted_->size() < limits::kMaxFailuresTold) diverted_->push_back(std::move(output));
}

std::string Engine::DescribeRunning() const {
  if (running_ == nullptr) return "";
  const std::optional<Line> line = RunningLine(lua_);
  return line ? fmt::format("{} in {}", line->ToString(), running_->title)
              : std::string(running_->title);
}

const Interpreter::Property* Engine::DeclarationOf(const PropertyType& type) const {
  const auto& declared = interpreter_.properties();
  const auto found = std::ranges::find(declared, type.name, &Interpreter::Property::name);
  return found != declared.end() ? &*found : nullptr;
}

void Engine::PushDefinition(const PropertyType& type) const {
  const Interpreter::Property* declared = DeclarationOf(type);
  if (declared == nullptr) return lua_pushnil(lua_);
  lua_rawgeti(lua_, LUA_REGISTRYINDEX, declared->definition);
}

void Engine::PushFieldIndex(const PropertyType& type) {
  if (type.number >= field_indexes_.size()) field_indexes_.resize(type.number + 1, LUA_NOREF);
  if (field_indexes_[type.number] == LUA_NOREF) {
    const google::protobuf::Descriptor& state = *type.defaults->GetDescriptor();
    lua_newtable(lua_);
    for (int i = 0; i < state.field_count(); ++i) {
      if (IsDropped(*state.field(i))) continue;
      lua_pushlightuserdata(lua_, const_cast<FieldDescriptor*>(state.field(i)));
      lua_setfield(lua_, -2, state.field(i)->name().c_str());
    }
    if (const Interpreter::Property* declared = DeclarationOf(type)) {
      for (const std::string& name : declared->stores) stores_.insert(state.FindFieldByName(name));
    }
    field_indexes_[type.number] = luaL_ref(lua_, LUA_REGISTRYINDEX);
  }
  lua_rawgeti(lua_, LUA_REGISTRYINDEX, field_indexes_[type.number]);
}

EventId Engine::EventNamed(std::string_view name) const {
  const std::vector<std::string>& events = interpreter_.events();
  const auto found = std::ranges::find(events, name);
  if (found != events.end()) return program_->events[found - events.begin()];
  const std::string hint =
      DidYouMean(name, std::vector<std::string_view>(events.begin(), events.end()));
  Fail(lua_, "there is no event \"{}\"{}", name,
       hint.empty() ? fmt::format("; declare it with realm.event(\"{}\")", name) : hint);
}

}  // namespace realmkeep::script
