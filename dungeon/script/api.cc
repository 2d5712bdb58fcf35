#include "dungeon/script/api.h"

#include <exception>
#include <initializer_list>

#include "base/text.h"

namespace realmkeep::script {
namespace {

using Kind = Stack::Kind;

// The upvalues of Index: each kind's methods.
constexpr int kObjectMethodTable = 1, kPropertyMethodTable = 2, kPlaceMethodTable = 3,
              kStoreMethodTable = 4;

// Runs `call(engine)`, and turns what native code throws into a Lua error.
template <class Call>
int Enter(lua_State* lua, Call call) {
  Engine& engine = Interpreter::Of(lua).engine();
  try {
    const int results = call(engine);
    engine.fields().Refresh();
    return results;
  } catch (const std::exception& error) {
    Fail(lua, "{}", error.what());
  }
}

// The upvalue is the Function.
int CallFunction(lua_State* lua) {
  const auto& function = *static_cast<const Function*>(lua_touserdata(lua, lua_upvalueindex(1)));
  return Enter(lua, [&](Engine& engine) {
    engine.vm().Charge(function.steps);
    return function.call(engine);
  });
}

// Lua names a function in an error by how it was called, or failing that by where it stands among
// the loaded modules. So each is listed there too, under `owner`.
void PushFunctions(lua_State* lua, const char* owner,
                   std::initializer_list<std::span<const Function>> lists) {
  lua_newtable(lua);
  luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  luaL_getsubtable(lua, -1, owner);
  for (const std::span<const Function> list : lists) {
    for (const Function& function : list) {
      lua_pushlightuserdata(lua, const_cast<Function*>(&function));
      lua_pushcclosure(lua, CallFunction, 1);
      lua_pushvalue(lua, -1);
      lua_setfield(lua, -3, function.name);
      lua_setfield(lua, -4, function.name);
    }
  }
  lua_pop(lua, 2);
}

bool PushMethod(lua_State* lua, int methods) {
  lua_pushvalue(lua, 2);
  return lua_rawget(lua, lua_upvalueindex(methods)) != LUA_TNIL;
}

[[noreturn]] void FailAsUnknown(lua_State* lua, std::string_view owner, int methods,
                                std::vector<std::string_view> names) {
  for (lua_pushnil(lua); lua_next(lua, lua_upvalueindex(methods)) != 0; lua_pop(lua, 1)) {
    names.push_back(TextAt(lua, -2));
  }
  std::ranges::sort(names);
  Fail(lua, "{} has no \"{}\"{}", owner, TextAt(lua, 2), DidYouMean(TextAt(lua, 2), names));
}

// For all but fields, and the methods of objects.
[[gnu::noinline]] int IndexOther(lua_State* lua, Engine& engine) {
  if (lua_type(lua, 2) != LUA_TSTRING && engine.stack().KindAt(1) == Kind::kStore)
    Fail(lua, "a store is read with :get(key)");
  if (lua_type(lua, 2) != LUA_TSTRING)
    Fail(lua, "members are named, and a {} is no name", luaL_typename(lua, 2));
  switch (engine.stack().KindAt(1)) {
    case Kind::kProperty: {
      const Held self = engine.stack().PropertyAt(1);
      // What a script has named comes before any method, so that a new one breaks nothing.
      if (PushFromDefinition(engine, self) || PushMethod(lua, kPropertyMethodTable)) return 1;
      const PropertyType& type = self.type;
      FailAsUnknown(lua, type.name, kPropertyMethodTable,
                    LiveFieldNames(*type.defaults->GetDescriptor()));
    }
    case Kind::kObject:
      if (PushObjectAttribute(engine, TextAt(lua, 2))) return 1;
      FailAsUnknown(lua, "an object", kObjectMethodTable, {"exists", "id", "prototype"});
    case Kind::kStore:
      if (PushMethod(lua, kStoreMethodTable)) return 1;
      Fail(lua,
           "a store has no \"{}\"; it has :get(key), :set(key, value), :count, :range and :top",
           TextAt(lua, 2));
    default:
      if (PushPlaceAttribute(engine, TextAt(lua, 2)) || PushMethod(lua, kPlaceMethodTable))
        return 1;
      FailAsUnknown(lua, "a place", kPlaceMethodTable, {"holder"});
  }
}

int Index(lua_State* lua) {
  Engine& engine = Interpreter::Of(lua).engine();
  const Stack::Handle handle = engine.stack().HandleAt(1);
  if (handle.kind() == Kind::kObject && PushMethod(lua, kObjectMethodTable)) return 1;
  if (handle.kind() != Kind::kProperty) return IndexOther(lua, engine);
  const Bindings::Member* const member = engine.bindings().FindMember(handle.type(), 2);
  if (member == nullptr) return IndexOther(lua, engine);
  if (member->field == nullptr) {
    engine.stack().PushSlot(handle.slot());
  } else if (member->is_store) {
    engine.stack().Push(HeldStore{{handle.slot(), *member->type}, *member->field});
  } else {
    engine.fields().Push({handle.slot(), *member->type}, *member->field);
  }
  return 1;
}

int NewIndex(lua_State* lua) {
  return Enter(lua, [lua](Engine& engine) {
    if (const Stack::Handle handle = engine.stack().HandleAt(1); handle.kind() == Kind::kProperty) {
      const Bindings::Member* const member = engine.bindings().FindMember(handle.type(), 2);
      if (member == nullptr || member->field == nullptr)
        FailAsNoField(engine, engine.stack().PropertyAt(1));
      const Held self{handle.slot(), *member->type};
      member->is_store ? AssignStore(engine, {self, *member->field}, 3)
                       : engine.fields().Assign(self, *member->field, 3);
      return 0;
    }
    if (engine.stack().KindAt(1) == Kind::kStore)
      Fail(lua, "a store is written with :set(key, value)");
    Fail(lua, "objects and places are read-only: {}", kWhereStateBelongs);
  });
}

int HandleToString(lua_State* lua) {
  Engine& engine = Interpreter::Of(lua).engine();
  Stack& stack = engine.stack();
  const auto describe = [&](int object) {
    const Slot slot = engine.core().Resolve(stack.ObjectAt(object));
    return slot != kNoSlot ? engine.core().Describe(slot) : stack.IdAt(object).ToString();
  };
  switch (stack.KindAt(1)) {
    case Kind::kObject:
      return stack.Return(describe(1));
    case Kind::kInside:
      stack.PushHolderOf(1);
      return stack.Return("inside " + describe(-1));
    case Kind::kProperty: {
      const auto [slot, type] = stack.PropertyAt(1);
      return stack.Return(fmt::format("{} of {}", type.name, engine.core().Describe(slot)));
    }
    case Kind::kStore: {
      const auto [property, field] = stack.StoreAt(1);
      return stack.Return(fmt::format("the store {}.{}", property.type.name, field.name()));
    }
    default:
      return stack.Return(stack.PlaceAt(1).position().ToString());
  }
}

}  // namespace

void OpenApi(lua_State* lua) {
  PushFunctions(lua, "realm", {RealmFunctions()});
  lua_setglobal(lua, "realm");

  // All light userdata share one metatable.
  constexpr luaL_Reg kMetamethods[] = {
      {"__newindex", NewIndex}, {"__tostring", HandleToString}, {}};
  lua_pushlightuserdata(lua, nullptr);
  lua_newtable(lua);
  luaL_setfuncs(lua, kMetamethods, 0);
  PushFunctions(lua, "object",
                {ObjectMethods(), MailMethods(), KitObjectMethods(), InteractionMethods(),
                 DisplayObjectMethods()});
  PushFunctions(lua, "property", {PropertyMethods()});
  PushFunctions(lua, "place", {PlaceMethods(), KitPlaceMethods(), DisplayPlaceMethods()});
  PushFunctions(lua, "store", {StoreMethods()});
  lua_pushcclosure(lua, Index, 4);
  lua_setfield(lua, -2, "__index");
  lua_pushboolean(lua, 0);
  lua_setfield(lua, -2, "__metatable");
  lua_setmetatable(lua, -2);
  lua_pop(lua, 1);
}

const PropertyType& TypeAt(Engine& engine, int index) {
  if (const PropertyType* type = FindTypeAt(engine, index)) return *type;
  const std::string_view name = TextAt(engine.lua(), index);
  Fail(engine.lua(), "there is no property \"{}\"{}", name,
       DidYouMean(name, engine.core().catalog->types().Names()));
}

const PropertyType* FindTypeAt(Engine& engine, int index) {
  const PropertyType* type = engine.core().catalog->types().Find(CheckText(engine.lua(), index));
  return type != nullptr && !type->inert ? type : nullptr;
}

}  // namespace realmkeep::script
