#include "dungeon/script/engine.h"

#include <algorithm>

#include "base/text.h"
#include "dungeon/script/events.h"
#include "dungeon/script/migration.h"
#include "dungeon/script/traceback.h"

namespace realmkeep::script {

Engine::Engine(DungeonCore& core, const Program& program)
    : core_(core),
      program_(program),
      borrowed_(program.interpreters->Borrow()),
      interpreter_(borrowed_->interpreter),
      lua_(interpreter_.vm().lua()),
      stack_(lua_, core),
      fields_(lua_, core, stack_) {
  interpreter_.Attach(*this);
  bindings().Use(core.catalog);
}

Engine::~Engine() { program_.interpreters->Return(std::move(borrowed_)); }

Engine& Engine::Start(DungeonCore& core, const Program& program) {
  core.CheckOwner();
  core.script_state.reset(new Engine(core, program));
  return static_cast<Engine&>(*core.script_state);
}

[[gnu::always_inline]] inline int Engine::PushCall(const Hook& hook, const Callee& callee,
                                                   const Bindings::Function& function) {
  lua_rawgeti(lua_, LUA_REGISTRYINDEX, function.value);
  stack_.Push(Held{callee.slot, *function.type});
  wanted_arguments_ = function.parameters - 1;
  return hook.tell(*this, callee.event);
}

[[gnu::noinline]] std::optional<Failure> Engine::CallWithCare(const Hook& hook,
                                                              const Callee& callee,
                                                              const Budget& budget, bool& cancels) {
  const auto work = [&] {
    const Bindings::Function* function = bindings().FindFunction(hook.number);
    if (function == nullptr) function = &bindings().Bind(hook.number, hook.property, hook.name);
    if (hook.tell == nullptr) {
      lua_rawgeti(lua_, LUA_REGISTRYINDEX, function->value);
      return Migrate(*this, {callee.slot, *function->type});
    }
    const int told = PushCall(hook, callee, *function);
    if (told == Hook::kUnheard) return;
    lua_call(lua_, 1 + told, 1);
    cancels = hook.judge != nullptr && hook.judge(*this, callee.event);
  };
  return Run(budget, work);
}

// The frame that CallWithCare puts around a handler costs as much as a short handler does.
[[gnu::always_inline]] inline std::optional<Failure> Engine::CallPlainly(
    const Hook& hook, const Callee& callee, const Budget& budget,
    const Bindings::Function& function, bool& cancels) {
  const Fields::Scope loans(fields_);
  const bool is_judged = hook.judge != nullptr;
  const int told = PushCall(hook, callee, function);
  std::optional<Failure> failure = vm().CallPushed(budget, 1 + told, is_judged ? 1 : 0);
  if (!failure && is_judged) {
    cancels = hook.judge(*this, callee.event);
    lua_pop(lua_, 1);
  }
  if (!failure && fields_.has_loans()) failure = vm().Continue([this] { fields_.WriteBack(); });
  return failure;
}

Verdict Engine::Call(const Hook& hook, GameObject object, const void* event) {
  Callee callee{hook.title, core_.Resolve(object), hook.tell, event};
  const Bindings::Function* const plain =
      hook.is_plain && running_ == nullptr ? bindings().FindFunction(hook.number) : nullptr;
  bool cancels = false;
  const std::optional<Failure> failure = Ration(hook.number, callee, [&](const Budget& budget) {
    return plain != nullptr ? CallPlainly(hook, callee, budget, *plain, cancels)
                            : CallWithCare(hook, callee, budget, cancels);
  });
  if (failure) {
    core_.dispatcher.NoteFailure();
    Report(callee, hook.where, *failure);
  }
  return (failure ? hook.failure_cancels : cancels) ? Verdict::kCancel : Verdict::kAllow;
}

void Engine::RestoreUpvalues(std::optional<Failure>& failure) {
  std::optional<Failure> changed = interpreter_.upvalues().Restore(lua_);
  if (failure || !changed) return;
  failure = {changed->where, fmt::format("{}: {}", changed->what, kWhereStateBelongs)};
}

void Engine::NoteOverrun(uint64_t function, Slot slot, const char* why_short, Failure& failure) {
  if (why_short == nullptr)
    return budget_policy_.NoteOverrun(function, core_.table.id(slot), core_.now);
  failure.what += fmt::format(", which is short because {}", why_short);
}

// The prints go with the undoing, and an argument may be an object that it brings back.
void Engine::UndoAndExplain(std::optional<Savepoint>& savepoint, size_t drafts, Failure& failure) {
  ++core_.script_failures;
  const std::string prints = DescribePrints(core_.out_tray.PrintsSince(drafts));
  savepoint.reset();
  wanted_arguments_ = INT_MAX;
  failure.detail = DescribeTraceback(*this, *running_, failure) + prints;
}

void Engine::Report(const Callee& callee, const Line& fallback, const Failure& failure) {
  Output output{.kind = Output::kFailure,
                .object = core_.table.id(callee.slot),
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

EventId Engine::EventNamed(std::string_view name) const {
  const std::vector<std::string>& events = interpreter_.events();
  const auto found = std::ranges::find(events, name);
  if (found != events.end()) return program_.events[found - events.begin()];
  const std::string hint =
      DidYouMean(name, std::vector<std::string_view>(events.begin(), events.end()));
  Fail(lua_, "there is no event \"{}\"{}", name,
       hint.empty() ? fmt::format("; declare it with realm.event(\"{}\")", name) : hint);
}

}  // namespace realmkeep::script
