#pragma once

#include <climits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dungeon/core.h"
#include "dungeon/dispatch/profile.h"
#include "dungeon/script/budget_policy.h"
#include "dungeon/script/fields.h"
#include "dungeon/script/interpreter_pool.h"
#include "dungeon/script/stack.h"

namespace realmkeep::script {

class Engine;

// One handler of one script property. Immutable.
struct Hook {
  // Pushes what a handler is told of an event, and returns how many values that is; or
  // kUnheard, if this one is not for scripts.
  using Teller = int (*)(Engine& engine, const void* event);
  using Judge = bool (*)(Engine& engine, const void* event);
  static constexpr int kUnheard = -1;

  std::shared_ptr<const Program> program;
  // Among the hooks of the program.
  size_t number = 0;
  std::string property;
  // Its key in the property's definition.
  std::string name;
  // Both, as in "Bell:on_moved".
  std::string title;
  // Where it is written.
  Line where;
  // Null for the hook of `migrate`.
  Teller tell = nullptr;
  // Takes the handler's result off the top of the stack, and says whether that cancels. Null if the
  // result counts for nothing.
  Judge judge = nullptr;
  bool failure_cancels = false;
  // See EventKind::is_plain.
  bool is_plain = false;
};

// What an Engine is asked to call, as a failure or a profile tells of it.
struct Callee {
  std::string_view title;
  // The object that it is called for, if any.
  Slot slot = kNoSlot;
  // Pushes its arguments again. Null if it has none to show.
  Hook::Teller tell = nullptr;
  const void* event = nullptr;
  // The engine sets this to the call that it is nested in.
  const Callee* outer = nullptr;
};

// Runs the scripts of one activation, on its dungeon's thread, in an interpreter that it borrows.
class Engine final : public ScriptState {
 public:
  // That of the present activation, made on first use.
  static Engine& For(DungeonCore& core, const std::shared_ptr<const Program>& program) {
    auto* engine = static_cast<Engine*>(core.script_state.get());
    return engine != nullptr ? *engine : Start(core, *program);
  }
  ~Engine() override;

  // Calls a handler. If it fails, all that it did is undone, and it counts as allowing unless it
  // has declared otherwise.
  Verdict Call(const Hook& hook, GameObject object, const void* event);

  // Runs `work` as a handler is run: within a budget, and undone unless it succeeds.
  template <class Work>
  std::optional<Failure> Attempt(const Budget& budget, Callee callee, Work work) {
    return Guard(callee, [&] { return Run(budget, work); });
  }

  // The same, within the budget that the policy grants that function for that object. `number` is
  // that of a hook, or else any that none has.
  template <class Work>
  std::optional<Failure> AttemptFor(size_t number, Callee callee, Work work) {
    return Ration(number, callee, [&](const Budget& budget) { return Run(budget, work); });
  }

  // Makes a failure known. This goes round the out tray, as it is news even if all around it is
  // undone too. `fallback` is the line to name if it has none.
  void Report(const Callee& callee, const Line& fallback, const Failure& failure);
  // While this is not null, failures are added to it, and nobody else hears of them.
  void DivertFailures(std::vector<Output>* failures) { diverted_ = failures; }

  std::string DescribeRunning() const override;

  DungeonCore& core() const { return core_; }
  lua_State* lua() const { return lua_; }
  Stack& stack() { return stack_; }
  Fields& fields() { return fields_; }
  Vm& vm() { return interpreter_.vm(); }

  Bindings& bindings() { return borrowed_->bindings; }

  // For a Hook::Teller, which need push no more than so many values.
  int wanted_arguments() const { return wanted_arguments_; }

  // Pushes a bridge function, by its number in the program.
  void PushBridgeFunction(size_t number) const {
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, interpreter_.bridge_functions()[number].body);
  }
  // Pushes the list of a declaration's arguments, likewise.
  void PushDeclaration(size_t number) const {
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, interpreter_.declarations()[number].arguments);
  }

  // The id of an event that a script has declared.
  EventId EventNamed(std::string_view name) const;

 private:
  Engine(DungeonCore& core, const Program& program);
  static Engine& Start(DungeonCore& core, const Program& program);

  template <class Work>
  std::optional<Failure> Run(const Budget& budget, Work& work) {
    return vm().Run(budget, [&] {
      const Fields::Scope loans(fields_);
      work();
      fields_.WriteBack();
    });
  }

  // Has `run()` make the call, and undoes all that it did if it fails.
  template <class Work>
  [[gnu::always_inline]] std::optional<Failure> Guard(Callee& callee, Work run) {
    const size_t drafts = core_.out_tray.size();
    std::optional<Savepoint> savepoint(core_);
    callee.outer = std::exchange(running_, &callee);
    const bool is_outermost = callee.outer == nullptr;
    std::unique_ptr<Profile::Call> profiled;
    if (core_.profile != nullptr) [[unlikely]]
      profiled = std::make_unique<Profile::Call>(*core_.profile, callee.title);
    if (is_outermost) {
      vm().TraceLines(profiled != nullptr);
      if (core_.umpire != nullptr) vm().Dictate(core_.umpire->BeginCall());
    }
    std::optional<Failure> failure = run();
    if (!interpreter_.upvalues().empty()) RestoreUpvalues(failure);
    failure ? UndoAndExplain(savepoint, drafts, *failure) : savepoint->Keep();
    running_ = callee.outer;
    if (is_outermost) {
      stack_.Forget();
      core_.script_steps += vm().spent();
      if (core_.umpire != nullptr) core_.umpire->EndCall(vm().timing());
    }
    return failure;
  }

  // Likewise `run(budget)`, with the budget that the policy grants.
  template <class Work>
  [[gnu::always_inline]] std::optional<Failure> Ration(size_t number, Callee& callee, Work run) {
    ++core_.script_calls;
    const uint64_t steps_before = core_.script_steps;
    const uint64_t function = program_.fingerprint + number;
    const char* const why_short =
        budget_policy_.WhyShort(function, core_.table, callee.slot, core_.now);
    std::optional<Failure> failure =
        Guard(callee, [&] { return run(why_short != nullptr ? BudgetPolicy::kLeast : Budget()); });
    if (running_ == nullptr)
      budget_policy_.NoteSpent(static_cast<int64_t>(core_.script_steps - steps_before));
    if (failure && failure->overran) NoteOverrun(function, callee.slot, why_short, *failure);
    return failure;
  }

  // Both set `cancels`. The second is for a plain hook that is bound, outside any other call.
  std::optional<Failure> CallWithCare(const Hook& hook, const Callee& callee, const Budget& budget,
                                      bool& cancels);
  std::optional<Failure> CallPlainly(const Hook& hook, const Callee& callee, const Budget& budget,
                                     const Bindings::Function& function, bool& cancels);
  // Pushes a function, `self` and the arguments, and returns how many of those there are.
  int PushCall(const Hook& hook, const Callee& callee, const Bindings::Function& function);

  void RestoreUpvalues(std::optional<Failure>& failure);
  void NoteOverrun(uint64_t function, Slot slot, const char* why_short, Failure& failure);
  // `drafts` is the size that the out tray had when the call began.
  void UndoAndExplain(std::optional<Savepoint>& savepoint, size_t drafts, Failure& failure);

  DungeonCore& core_;
  // The dungeon's catalog keeps it alive.
  const Program& program_;
  std::unique_ptr<InterpreterPool::Entry> borrowed_;
  Interpreter& interpreter_;
  lua_State* const lua_;
  Stack stack_;
  Fields fields_;
  BudgetPolicy budget_policy_{core_.overruns};
  // The innermost; null between calls.
  const Callee* running_ = nullptr;
  std::vector<Output>* diverted_ = nullptr;
  int wanted_arguments_ = INT_MAX;
};

}  // namespace realmkeep::script
