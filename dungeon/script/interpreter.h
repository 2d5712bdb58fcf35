#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "dungeon/script/program.h"
#include "dungeon/script/vm/upvalue_guard.h"
#include "dungeon/script/vm/vm.h"

namespace realmkeep::script {

class Engine;

// Why nothing that scripts made as they loaded can be changed afterwards.
inline constexpr const char* kWhereStateBelongs =
    "only fields are saved, so state belongs in a field, as in self.count, or in a local of the "
    "handler";

// A Lua state with a Program loaded into it. Loading depends on nothing but the program, so all
// interpreters of one program are alike.
class Interpreter final : public Vm::Host {
 public:
  static constexpr size_t kMostEvents = 1024;

  // What `realm.property` was told.
  struct Property {
    std::string name;
    Line where;
    // The table that it returned, in the registry.
    int definition;
    std::vector<FieldDefinition> fields;
    // The names of those that are stores.
    std::vector<std::string> stores;
  };

  // What `realm.board` and its like were told.
  struct Declared {
    // Without `run`.
    BridgeFunction function;
    // In the registry.
    int body;
  };

  // A call of `realm.command` or `realm.panel`. It is read once all scripts have loaded, so it may
  // name a property that a later one defines.
  struct Declaration {
    enum Kind : uint8_t { kCommand, kPanel };

    Kind kind;
    Line where;
    // A list of them, in the registry.
    int arguments;
  };

  struct Printed {
    Line where;
    std::string text;
  };

  explicit Interpreter(const Program& program) : program_(program), vm_(*this) {}

  static Interpreter& Of(lua_State* lua) { return static_cast<Interpreter&>(Vm::Of(lua).host()); }

  // Runs every script, and then makes all that they have left behind read-only. Before each script
  // it asks `gives_up`, if there is one; after a yes, the interpreter is of no use.
  std::optional<Failure> Load(const Budget& budget, const std::function<bool()>& gives_up = {});

  // From now on, the API acts on that engine's dungeon.
  void Attach(Engine& engine) { engine_ = &engine; }

  // Raises an error until one is attached.
  Engine& engine() const {
    if (engine_ == nullptr) Fail(vm_.lua(), "only a handler can do this, not a script as it loads");
    return *engine_;
  }

  Vm& vm() { return vm_; }
  const UpvalueGuard& upvalues() const { return upvalues_; }
  const std::vector<Property>& properties() const { return properties_; }
  // Null for a native property.
  const Property* FindProperty(const std::string& name) const;
  const std::vector<std::string>& events() const { return events_; }
  const std::vector<Declared>& bridge_functions() const { return bridge_functions_; }
  const std::vector<Declaration>& declarations() const { return declarations_; }
  const std::vector<Printed>& printed() const { return printed_; }

  uint64_t NextRandom(lua_State* lua) override;
  void Print(const Line& line, std::string text) override;
  void OnLine(std::string_view file, int number) override;

 private:
  static int DeclareProperty(lua_State* lua);
  static int DeclareEvent(lua_State* lua);
  template <BridgeFunction::Kind kKind>
  static int DeclareBridgeFunction(lua_State* lua);
  template <Declaration::Kind kKind>
  static int Declare(lua_State* lua);
  static int Require(lua_State* lua);

  void CheckLoading() const;
  void PushModule(size_t chunk);
  void Seal();

  const Program& program_;
  Engine* engine_ = nullptr;
  Vm vm_;
  UpvalueGuard upvalues_;
  // In the registry: by chunk, what it returned.
  int modules_ = LUA_NOREF;
  std::vector<bool> begun_;
  std::vector<Property> properties_;
  absl::flat_hash_map<std::string, size_t> property_indexes_;
  std::vector<std::string> events_;
  std::vector<Declared> bridge_functions_;
  std::vector<Declaration> declarations_;
  std::vector<Printed> printed_;
};

}  // namespace realmkeep::script
