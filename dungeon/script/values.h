#pragma once

// Between Lua's values and proto::Value. What cannot be converted is raised as a Lua error.

#include <string>
#include <string_view>

#include "dungeon/schema/value.h"
#include "dungeon/script/vm/lua.h"

namespace realmkeep::script {

// Converts the light userdata that stand for objects and places.
class Handles {
 public:
  virtual ~Handles() = default;
  virtual void Describe(int index, proto::Value& value) = 0;
  virtual void PushDescribed(const proto::Value& value) = 0;
};

// A copy, without metatables. `handles` is null where there can be none. Errors begin with `name`.
proto::Value ValueAt(lua_State* lua, int index, Handles* handles, std::string_view name = {});
void PushValue(lua_State* lua, const proto::Value& value, Handles& handles);

// The same for a serialized Value.
std::string Encode(lua_State* lua, int index, Handles* handles, std::string_view name = {});
void PushEncoded(lua_State* lua, std::string_view bytes, Handles& handles);

// The body of a letter or a broadcast. A string travels as it is, so native code can read it.
std::string EncodeBody(lua_State* lua, int index, Handles& handles);
void PushBody(lua_State* lua, std::string_view body, Handles& handles);

}  // namespace realmkeep::script
