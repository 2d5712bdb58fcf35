#pragma once

// What scripts can call. docs/scripting.md is the reference.

#include <span>
#include <string>

#include "dungeon/script/engine.h"

namespace realmkeep::script {

// Takes its arguments from the stack, and returns the number of its results.
struct Function {
  const char* name;
  int (*call)(Engine& engine);
  // What it costs, beyond any handlers that it sets off.
  int steps = 10;
};

// Makes the global `realm`, and gives handles their members.
void OpenApi(lua_State* lua);

// The parts of it.
std::span<const Function> RealmFunctions();
std::span<const Function> ObjectMethods();
std::span<const Function> PropertyMethods();
std::span<const Function> PlaceMethods();
std::span<const Function> StoreMethods();
std::span<const Function> MailMethods();
std::span<const Function> KitObjectMethods();
std::span<const Function> KitPlaceMethods();
std::span<const Function> InteractionMethods();
std::span<const Function> DisplayObjectMethods();
std::span<const Function> DisplayPlaceMethods();

// For a handle and a key on the stack, these push a member that is no method; false if it is none.
bool PushObjectAttribute(Engine& engine, std::string_view key);
bool PushPlaceAttribute(Engine& engine, std::string_view key);
bool PushFromDefinition(Engine& engine, Held self);

// For a property and a key on the stack.
[[noreturn]] void FailAsNoField(Engine& engine, Held self);

// Gives a store the entries of a table or of another store, in place of its own.
void AssignStore(Engine& engine, HeldStore store, int value);

// A dungeon's name, and after it where there: a cell, a landmark, or an object to go into.
Destination DestinationAt(Engine& engine, int index);

// The cell of a place, or the one on which an object stands.
Position CellAt(Engine& engine, int index);

// All in the dungeon; with an argument, those that have the property which it names.
std::vector<GameObject> ObjectsHaving(Engine& engine, int index);

// The type that an argument names; null if there is none, or it is inert.
const PropertyType* FindTypeAt(Engine& engine, int index);
// The same, but then it is an error.
const PropertyType& TypeAt(Engine& engine, int index);

}  // namespace realmkeep::script
