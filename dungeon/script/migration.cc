#include "dungeon/script/migration.h"

namespace realmkeep::script {
namespace {

bool HasWritten(DungeonCore& core, Held self, const FieldDescriptor& field) {
  const OwnState* const own =
      core.table.live(self.slot) ? core.table[self.slot].own.get() : nullptr;
  const PropertyState* property = own != nullptr ? own->Find(self.type) : nullptr;
  return property != nullptr && property->state != nullptr &&
         (property->written & FieldBit(field.number())) != 0 &&
         property->state->GetReflection()->HasField(*property->state, &field);
}

}  // namespace

// Fields are numbered as they come, so this goes from the oldest to the newest.
void Migrate(Engine& engine, Held self) {
  lua_State* const lua = engine.lua();
  DungeonCore& core = engine.core();
  const int migrations = lua_gettop(lua);
  const google::protobuf::Descriptor& state = *self.type.defaults->GetDescriptor();
  for (int i = 0; i < state.field_count(); ++i, lua_settop(lua, migrations)) {
    const FieldDescriptor& old = *state.field(i);
    if (!IsDropped(old) || !HasWritten(core, self, old)) continue;
    const int kind = lua_getfield(lua, migrations, old.name().c_str());
    if (kind == LUA_TNIL) continue;

    Message& own = core.funnel.Edit(self.slot, self.type, FieldBit(old.number()));
    const proto::Value value = ReadField(own, old);
    own.GetReflection()->ClearField(&own, &old);
    engine.stack().Push(self);
    const HeldStore store{self, old};
    const bool was_store = core.table.FindStore(self.slot, store.name()) != nullptr;
    was_store ? engine.stack().Push(store) : PushValue(lua, value, engine.stack());
    if (kind == LUA_TSTRING) {
      lua_setfield(lua, -2, lua_tostring(lua, migrations + 1));
    } else {
      lua_call(lua, 2, 0);
    }
    core.funnel.ClearStore(self.slot, store.name());
  }
}

}  // namespace realmkeep::script
