#pragma once

// Lua's C API, and a few conveniences. Lua is built as C++, so its errors are exceptions: they run
// destructors, and `catch (...)` would swallow them.

#include <fmt/core.h>
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#include <string>
#include <string_view>
#include <utility>

namespace realmkeep::script {

// Lua keeps one copy of each string up to this size.
inline constexpr size_t kMostSharedStringBytes = 40;

inline void PushText(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
}

// For a value that is a string. It lasts as long as that does.
inline std::string_view TextAt(lua_State* lua, int index) {
  size_t size = 0;
  const char* text = lua_tolstring(lua, index, &size);
  return {text, size};
}

// For an argument that must be a string or a number.
inline std::string_view CheckText(lua_State* lua, int index) {
  luaL_checkstring(lua, index);
  return TextAt(lua, index);
}

// Raises a Lua error, at the line of the script that called.
template <class... Args>
[[noreturn]] void Fail(lua_State* lua, fmt::format_string<Args...> format, Args&&... args) {
  luaL_where(lua, 1);
  PushText(lua, fmt::format(format, std::forward<Args>(args)...));
  lua_concat(lua, 2);
  lua_error(lua);
  __builtin_unreachable();
}

// The bytecode of the Lua function on top.
inline std::string Dump(lua_State* lua, bool strip) {
  std::string bytecode;
  const auto append = [](lua_State* /*lua*/, const void* bytes, size_t size, void* out) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(bytes), size);
    return 0;
  };
  lua_dump(lua, append, &bytecode, static_cast<int>(strip));
  return bytecode;
}

// Calls the function in the first upvalue with all arguments, and returns all of its results. It
// must be one of Lua's own that has no upvalues; called so, it still knows its name in errors.
inline int CallWrapped(lua_State* lua) { return lua_tocfunction(lua, lua_upvalueindex(1))(lua); }

// Puts `wrapper` in the place of a function of the table on top, which becomes its upvalue.
inline void Wrap(lua_State* lua, const char* name, lua_CFunction wrapper) {
  lua_getfield(lua, -1, name);
  lua_pushcclosure(lua, wrapper, 1);
  lua_setfield(lua, -2, name);
}

}  // namespace realmkeep::script
