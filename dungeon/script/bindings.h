#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "dungeon/schema/catalog.h"
#include "dungeon/schema/value.h"
#include "dungeon/script/interpreter.h"

namespace realmkeep::script {

// What ties an interpreter to a catalog: each hook's function and type, and the fields of each type
// by their names in Lua. Each is looked up when it is first needed, which may raise a Lua error.
class Bindings {
 public:
  struct Function {
    const PropertyType* type = nullptr;
    // In the registry.
    int value = LUA_NOREF;
    // No argument past so many can reach it.
    int parameters = 0;
  };

  // A field; or with none, `object`.
  struct Member {
    // Lua keeps one copy of each short string, so its address stands for it.
    const void* name;
    const PropertyType* type;
    const FieldDescriptor* field;
    bool is_store;
  };

  explicit Bindings(Interpreter& interpreter)
      : interpreter_(interpreter), lua_(interpreter.vm().lua()) {}

  // Forgets what it has looked up, unless that was in this catalog.
  void Use(const std::shared_ptr<const Catalog>& catalog);

  // Null until the hook is bound. Both last until the next call of Bind.
  const Function* FindFunction(size_t hook) const {
    const bool is_bound = hook < functions_.size() && functions_[hook].type != nullptr;
    return is_bound ? &functions_[hook] : nullptr;
  }
  const Function& Bind(size_t hook, std::string_view property, const std::string& name);

  // Of the type with that number, for the key at `index`; null if it names none.
  const Member* FindMember(uint32_t type, int index) {
    const void* const name = lua_topointer(lua_, index);
    for (const Member& member : members_[type]) {
      if (member.name == name) return &member;
    }
    return SeekMember(type, index);
  }

  // Pushes the table that `realm.property` returned; nil for a native property.
  void PushDefinition(const PropertyType& type) const;

 private:
  const Member* SeekMember(uint32_t type, int index);
  std::vector<Member> ListMembers(const PropertyType& type);
  // The address of a string that is never collected.
  const void* Intern(std::string_view name);

  Interpreter& interpreter_;
  lua_State* const lua_;
  std::weak_ptr<const Catalog> catalog_;
  const PropertyTypes* types_ = nullptr;
  // By hook, and by type.
  std::vector<Function> functions_;
  std::vector<std::vector<Member>> members_;
};

}  // namespace realmkeep::script
