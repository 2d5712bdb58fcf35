#pragma once

// Makes a method for scripts of a native function that takes objects, ids, numbers and text.

#include <tuple>
#include <utility>

#include "dungeon/script/api.h"

namespace realmkeep::script {

template <class T>
T ArgumentAt(Engine& engine, int index, int required) {
  if (index > required && lua_isnoneornil(engine.lua(), index)) return T{};
  if constexpr (std::same_as<T, GameObject>) return engine.stack().ObjectAt(index);
  if constexpr (std::same_as<T, ObjectId>) return engine.stack().IdAt(index);
  if constexpr (std::same_as<T, int64_t>) return luaL_checkinteger(engine.lua(), index);
  if constexpr (std::same_as<T, std::string_view>) {
    engine.vm().Charge(std::ssize(CheckText(engine.lua(), index)));
    return TextAt(engine.lua(), index);
  }
}

inline void ReconcileArguments(Engine& engine, Fields::Which which) {
  for (int index = lua_gettop(engine.lua()); index > 0; --index) {
    if (engine.stack().KindAt(index) != Stack::Kind::kObject) continue;
    engine.fields().Reconcile(engine.core().Resolve(engine.stack().ObjectAt(index)), which);
  }
}

template <class Result, class... Parameters>
int CallVerb(Engine& engine, Result (*verb)(Parameters...), int optional, Fields::Which touched) {
  const int required = static_cast<int>(sizeof...(Parameters)) - optional;
  return [&]<int... kIndexes>(std::integer_sequence<int, kIndexes...>) {
    // In braces, so that the first wrong one is the one that is named.
    const std::tuple arguments{ArgumentAt<Parameters>(engine, kIndexes + 1, required)...};
    ReconcileArguments(engine, touched);
    const Result result = std::apply(verb, arguments);
    ReconcileArguments(engine, touched);
    return engine.stack().Return(result);
  }(std::make_integer_sequence<int, sizeof...(Parameters)>());
}

// The last `kOptional` parameters may be left out.
template <auto kVerb, int kOptional = 0, Fields::Which kTouched = Fields::Which::kNative>
constexpr Function Verb(const char* name) {
  constexpr int kSteps = 300;
  return {name, [](Engine& engine) { return CallVerb(engine, kVerb, kOptional, kTouched); },
          kSteps};
}

}  // namespace realmkeep::script
