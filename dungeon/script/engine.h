#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dungeon/core.h"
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
  // Where it is written.
  Line where;
  // Null for the hook of `migrate`.
  Teller tell = nullptr;
  // Takes the handler's result off the top of the stack, and says whether that cancels. Null if the
  // result counts for nothing.
  Judge judge = nullptr;
  bool failure_cancels = false;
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
  std::optional<Failure> Attempt(const Budget& budget, Work work) {
    Savepoint savepoint(core_);
    ++depth_;
    std::optional<Failure> failure = interpreter_.vm().Run(budget, [&] {
      const Fields::Scope loans(fields_);
      work();
      fields_.WriteBack();
    });
    if (!interpreter_.upvalues().empty()) RestoreUpvalues(failure);
    if (--depth_ == 0) {
      stack_.Forget();
      core_.script_steps += vm().spent();
    }
    core_.script_failures += failure ? 1 : 0;
    if (!failure) savepoint.Keep();
    return failure;
  }

  // The same, within the budget that the policy grants that function for that object. `function` is
  // the number of a hook, or else any number that none has.
  template <class Work>
  std::optional<Failure> AttemptFor(size_t function, Slot slot, Work work) {
    ++core_.script_calls;
    const char* const why_short =
        budget_policy_.WhyShort(function, core_.table[slot].id, core_.activations, core_.now);
    std::optional<Failure> failure =
        Attempt(why_short != nullptr ? BudgetPolicy::kLeast : Budget(), work);
    if (depth_ == 0) budget_policy_.NoteSpent(vm().spent());
    if (failure && failure->overran) NoteOverrun(function, slot, why_short, *failure);
    return failure;
  }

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
  void NoteOverrun(size_t function, Slot slot, const char* why_short, Failure& failure);
  void Report(const Hook& hook, Slot slot, const Failure& failure);

  DungeonCore& core_;
  const std::shared_ptr<const Catalog> catalog_;
  const std::shared_ptr<const Program> program_;
  Interpreter interpreter_;
  lua_State* const lua_;
  Stack stack_;
  Fields fields_;
  BudgetPolicy budget_policy_;
  int depth_ = 0;
  // By hook, and by type.
  std::vector<Binding> bindings_;
  std::vector<int> field_indexes_;
  absl::flat_hash_set<const FieldDescriptor*> stores_;
};

}  // namespace realmkeep::script
