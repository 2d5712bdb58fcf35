#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dungeon/core.h"
#include "dungeon/dispatch/profile.h"
#include "dungeon/script/budget_policy.h"
#include "dungeon/script/fields.h"
#include "dungeon/script/interpreter.h"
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

// Runs the scripts of one dungeon, on that dungeon's thread.
class Engine final : public ScriptState {
 public:
  // The dungeon's own, made on first use and anew for each catalog.
  static Engine& For(DungeonCore& core, const std::shared_ptr<const Program>& program) {
    auto* engine = static_cast<Engine*>(core.script_state.get());
    return engine != nullptr && engine->catalog_ == core.catalog ? *engine : Start(core, program);
  }

  // Calls a handler. If it fails, all that it did is undone, and it counts as allowing unless it
  // has declared otherwise.
  Verdict Call(const Hook& hook, GameObject object, const void* event);

  // Runs `work` as a handler is run: within a budget, and undone unless it succeeds.
  template <class Work>
  std::optional<Failure> Attempt(const Budget& budget, Callee callee, Work work) {
    const size_t drafts = core_.out_tray.size();
    std::optional<Savepoint> savepoint(core_);
    callee.outer = std::exchange(running_, &callee);
    const bool is_outermost = callee.outer == nullptr;
    std::optional<Profile::Call> profiled;
    if (core_.profile != nullptr) [[unlikely]]
      profiled.emplace(*core_.profile, callee.title);
    if (is_outermost) {
      vm().TraceLines(profiled.has_value());
      if (core_.umpire != nullptr) vm().Dictate(core_.umpire->BeginCall());
    }
    std::optional<Failure> failure = vm().Run(budget, [&] {
      const Fields::Scope loans(fields_);
      work();
      fields_.WriteBack();
    });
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

  // The same, within the budget that the policy grants that function for that object. `number` is
  // that of a hook, or else any that none has.
  template <class Work>
  std::optional<Failure> AttemptFor(size_t number, const Callee& callee, Work work) {
    ++core_.script_calls;
    const uint64_t function = program_->fingerprint + number;
    const char* const why_short = budget_policy_.WhyShort(function, core_.table[callee.slot].id,
                                                          core_.activations, core_.now);
    std::optional<Failure> failure =
        Attempt(why_short != nullptr ? BudgetPolicy::kLeast : Budget(), callee, work);
    if (running_ == nullptr) budget_policy_.NoteSpent(vm().spent());
    if (failure && failure->overran) NoteOverrun(function, callee.slot, why_short, *failure);
    return failure;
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

  // Pushes the table that `realm.property` returned; nil for a native property.
  void PushDefinition(const PropertyType& type) const;
  // Pushes a table from the name of each field to its descriptor.
  void PushFieldIndex(const PropertyType& type);

  // For a type whose field index has been pushed.
  bool IsStore(const FieldDescriptor& field) const {
    return !stores_.empty() && stores_.contains(&field);
  }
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
  // What this dungeon knows of a hook.
  struct Binding {
    const PropertyType* type = nullptr;
    // In the registry.
    int value = LUA_NOREF;
  };

  Engine(DungeonCore& core, std::shared_ptr<const Program> program);
  static Engine& Start(DungeonCore& core, const std::shared_ptr<const Program>& program);

  // Null for a native property.
  const Interpreter::Property* DeclarationOf(const PropertyType& type) const;
  void Bind(const Hook& hook);
  void RestoreUpvalues(std::optional<Failure>& failure);
  void NoteOverrun(uint64_t function, Slot slot, const char* why_short, Failure& failure);
  // `drafts` is the size that the out tray had when the call began.
  void UndoAndExplain(std::optional<Savepoint>& savepoint, size_t drafts, Failure& failure);

  DungeonCore& core_;
  const std::shared_ptr<const Catalog> catalog_;
  const std::shared_ptr<const Program> program_;
  Interpreter interpreter_;
  lua_State* const lua_;
  Stack stack_;
  Fields fields_;
  BudgetPolicy budget_policy_{core_.overruns};
  // The innermost; null between calls.
  const Callee* running_ = nullptr;
  std::vector<Output>* diverted_ = nullptr;
  // By hook, and by type.
  std::vector<Binding> bindings_;
  std::vector<int> field_indexes_;
  absl::flat_hash_set<const FieldDescriptor*> stores_;
};

}  // namespace realmkeep::script
