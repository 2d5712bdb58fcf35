#include "dungeon/script/remote.h"

#include "dungeon/script/engine.h"

namespace realmkeep::script {
namespace {

void Push(Engine& engine, const Operand& operand) {
  lua_State* const lua = engine.lua();
  luaL_checkstack(lua, 2, nullptr);
  if (operand.property.empty()) return PushValue(lua, operand.value, engine.stack());
  const Slot slot = engine.core().table.Find(IdOf(operand.value.object()));
  if (slot == kNoSlot) Fail(lua, "the object of that {} is elsewhere or gone", operand.property);
  engine.stack().Push(Held{slot, *engine.core().catalog->types().Find(operand.property)});
  if (operand.store.empty()) return;
  lua_getfield(lua, -1, operand.store.c_str());
  lua_remove(lua, -2);
}

Operand OperandAt(Engine& engine, int index) {
  if (lua_isfunction(engine.lua(), index)) return {.is_function = true};
  const bool is_store = engine.stack().KindAt(index) == Stack::Kind::kStore;
  if (!is_store && engine.stack().KindAt(index) != Stack::Kind::kProperty) {
    return {ValueAt(engine.lua(), index, &engine.stack())};
  }
  const auto [slot, type] =
      is_store ? engine.stack().StoreAt(index).property : engine.stack().PropertyAt(index);
  Operand property{.property = type.name};
  if (is_store) property.store = engine.stack().StoreAt(index).field.name();
  SetId(engine.core().table.id(slot), *property.value.mutable_object());
  return property;
}

}  // namespace

absl::StatusOr<std::vector<Operand>> Perform(DungeonCore& core,
                                             const std::shared_ptr<const Program>& program,
                                             const Operation& operation) {
  Engine& engine = Engine::For(core, program);
  lua_State* const lua = engine.lua();
  std::vector<Operand> results;
  const std::optional<Failure> failure = engine.Attempt({}, {"the test"}, [&] {
    Push(engine, operation.subject);
    if (lua_isnil(lua, 1)) lua_getglobal(lua, "realm");
    const int subject = lua_gettop(lua);
    if (operation.kind != Operation::kWrite) lua_getfield(lua, subject, operation.member.c_str());
    for (const Operand& argument : operation.arguments) Push(engine, argument);
    if (operation.kind == Operation::kWrite) lua_setfield(lua, subject, operation.member.c_str());
    if (operation.kind == Operation::kCall)
      lua_call(lua, lua_gettop(lua) - subject - 1, LUA_MULTRET);
    luaL_checkstack(lua, LUA_MINSTACK, nullptr);
    for (int index = subject + 1; index <= lua_gettop(lua); ++index)
      results.push_back(OperandAt(engine, index));
  });
  if (!failure) return results;
  if (!failure->where) return Invalid("{}", failure->what);
  return Invalid("{}: {}", failure->where->ToString(), failure->what);
}

}  // namespace realmkeep::script
