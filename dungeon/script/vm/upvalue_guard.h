#pragma once

#include <optional>
#include <vector>

#include "dungeon/script/vm/vm.h"

namespace realmkeep::script {

// Keeps the locals that scripts declared outside their handlers as they were. Lua has no hook for
// an assignment to one, so the guard finds in the bytecode those that are ever assigned, which is
// seldom any, and looks at them after each call.
class UpvalueGuard {
 public:
  // Watches what the Lua function on top, or any that it makes, can assign of what it has captured.
  void Watch(lua_State* lua);

  // Puts back all that have changed, and names one. It needs three free slots on the stack.
  std::optional<Failure> Restore(lua_State* lua) const;

  bool empty() const { return watched_.empty(); }

 private:
  struct Watched {
    // In the registry.
    int function;
    int value;
    int upvalue;
  };

  std::vector<Watched> watched_;
};

}  // namespace realmkeep::script
