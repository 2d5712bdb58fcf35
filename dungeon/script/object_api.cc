#include "base/text.h"
#include "dungeon/script/api.h"
#include "dungeon/script/events.h"

namespace realmkeep::script {
namespace {

GameObject SelfObject(Engine& engine) { return engine.stack().ObjectAt(1); }

GameObject ActorAt(Engine& engine, int index) {
  return lua_isnoneornil(engine.lua(), index) ? GameObject() : engine.stack().ObjectAt(index);
}

int ReturnProperty(Engine& engine, GameObject object, const PropertyType* type) {
  const Slot slot = engine.core().Resolve(object);
  const bool has =
      slot != kNoSlot && type != nullptr && engine.core().table.StateOf(slot, *type) != nullptr;
  return has ? engine.stack().Return(Held{slot, *type}) : engine.stack().Return(std::nullopt);
}

int GetPlace(Engine& engine) { return engine.stack().Return(SelfObject(engine).place()); }

int GetCell(Engine& engine) {
  const GameObject self = SelfObject(engine);
  return engine.stack().Return(self ? Place(self.position()) : Place());
}

int Parent(Engine& engine) { return engine.stack().Return(SelfObject(engine).parent()); }

int Children(Engine& engine) {
  const std::vector<GameObject> children = SelfObject(engine).children();
  engine.vm().Charge(std::ssize(children));
  return engine.stack().Return(children);
}

int Holds(Engine& engine) {
  return engine.stack().Return(SelfObject(engine).Holds(engine.stack().ObjectAt(2)));
}

int Get(Engine& engine) {
  const GameObject self = SelfObject(engine);
  return ReturnProperty(engine, self, FindTypeAt(engine, 2));
}

int Add(Engine& engine) {
  const GameObject self = SelfObject(engine);
  const PropertyType& type = TypeAt(engine, 2);
  lua_settop(engine.lua(), 3);
  engine.fields().Reconcile(engine.core().Resolve(self), Fields::Which::kNative);
  if (self) engine.fields().Add({engine.core().Resolve(self), type}, 3);
  return ReturnProperty(engine, self, &type);
}

int Remove(Engine& engine) {
  const GameObject self = SelfObject(engine);
  // A name that happens to be nil must not destroy the object.
  if (lua_isnone(engine.lua(), 2)) {
    self.Remove();
  } else {
    const Held property{engine.core().Resolve(self), TypeAt(engine, 2)};
    self.Get(property.type.name).Remove();
    if (!self.Get(property.type.name)) engine.fields().Disown(property);
  }
  return 0;
}

int Move(Engine& engine) {
  const GameObject self = SelfObject(engine);
  const Place to = engine.stack().PlaceAt(2);
  return engine.stack().Return(self.Move(to, Cause::kRule, ActorAt(engine, 3)));
}

int Transfer(Engine& engine) {
  const GameObject self = SelfObject(engine);
  Destination to = DestinationAt(engine, 2);
  const bool leaves = !to.dungeon.empty() && to.dungeon != engine.core().name();
  const absl::Status open =
      leaves ? engine.core().border.CheckAdmits(to.dungeon) : absl::OkStatus();
  if (!open.ok()) return engine.stack().Return(open);
  return engine.stack().Return(self.Transfer(std::move(to), Cause::kRule, ActorAt(engine, 4)));
}

int Cross(Engine& engine) {
  const GameObject self = SelfObject(engine);
  const Destination to{.realm = std::string(CheckText(engine.lua(), 2))};
  const absl::Status open = engine.core().border.CheckLink(to.realm);
  if (!open.ok()) return engine.stack().Return(open);
  return engine.stack().Return(self.Transfer(to, Cause::kRule, ActorAt(engine, 3)));
}

int GetPassport(Engine& engine) {
  const std::optional<Passport> passport = SelfObject(engine).passport();
  if (!passport) return engine.stack().Return(std::nullopt);
  lua_createtable(engine.lua(), 0, 2);
  engine.stack().SetField("realm", std::string_view(passport->realm));
  engine.stack().SetField("id", passport->id);
  return 1;
}

int Tell(Engine& engine) {
  const GameObject self = SelfObject(engine);
  const std::string_view text = CheckText(engine.lua(), 2);
  engine.vm().Charge(std::ssize(text));
  self.Tell(text);
  return 0;
}

int Raise(Engine& engine) {
  const Slot slot = engine.core().Resolve(SelfObject(engine));
  ScriptEvent event;
  const EventId id = ScriptEventAt(engine, 2, event);
  return engine.stack().Return(slot != kNoSlot ? engine.core().dispatcher.RaiseOn(id, &event, slot)
                                               : Veto());
}

int CreateDungeon(Engine& engine) {
  const GameObject self = SelfObject(engine);
  const std::string_view name = CheckText(engine.lua(), 2);
  return engine.stack().Return(self.CreateDungeon(name, CheckText(engine.lua(), 3)));
}

int RetireDungeon(Engine& engine) {
  const GameObject self = SelfObject(engine);
  const std::string_view name = CheckText(engine.lua(), 2);
  return engine.stack().Return(self.RetireDungeon(name, DestinationAt(engine, 3)));
}

constexpr Function kObjectMethods[] = {
    {"add", Add, 200},       {"cell", GetCell},
    {"children", Children},  {"create_dungeon", CreateDungeon, 200},
    {"cross", Cross, 200},   {"get", Get},
    {"holds", Holds},        {"move", Move, 100},
    {"parent", Parent},      {"passport", GetPassport, 20},
    {"place", GetPlace},     {"raise", Raise, 50},
    {"remove", Remove, 200}, {"retire_dungeon", RetireDungeon, 200},

    {"tell", Tell, 200},     {"transfer", Transfer, 200},
};

}  // namespace

std::span<const Function> ObjectMethods() { return kObjectMethods; }

bool PushObjectAttribute(Engine& engine, std::string_view key) {
  Stack& stack = engine.stack();
  if (key == "id") {
    stack.Push(stack.IdAt(1));
  } else if (key == "exists") {
    stack.Push(static_cast<bool>(SelfObject(engine)));
  } else if (key == "prototype") {
    const std::string_view name = SelfObject(engine).prototype();
    name.empty() ? stack.Push(std::nullopt) : stack.Push(name);
  } else {
    return false;
  }
  return true;
}

Destination DestinationAt(Engine& engine, int index) {
  lua_State* const lua = engine.lua();
  Stack& stack = engine.stack();
  Destination to{.dungeon = std::string(CheckText(lua, index))};
  const int where = index + 1;
  if (lua_type(lua, where) == LUA_TSTRING) {
    engine.vm().ChargeForBytes(lua_rawlen(lua, where));
    const std::optional<ObjectId> holder = ObjectId::Parse(TextAt(lua, where));
    holder ? void(to.inside = *holder) : void(to.landmark = TextAt(lua, where));
  } else if (stack.KindAt(where) == Stack::Kind::kObject) {
    to.inside = stack.IdAt(where);
  } else if (stack.KindAt(where) == Stack::Kind::kInside) {
    stack.PushHolderOf(where);
    to.inside = stack.IdAt(-1);
    lua_pop(lua, 1);
  } else {
    to.at = stack.PlaceAt(where).position();
  }
  return to;
}

}  // namespace realmkeep::script
