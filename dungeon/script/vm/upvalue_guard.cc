#include "dungeon/script/vm/upvalue_guard.h"

#include <bitset>
#include <cstring>
#include <string>

#include "base/check.h"

namespace realmkeep::script {
namespace {

static_assert(LUA_VERSION_NUM == 504, "the layout of a dump changes with Lua's minor version");

using Upvalues = std::bitset<256>;

// Reads a stripped dump that this process has just made.
class DumpReader {
 public:
  explicit DumpReader(std::string_view dump) : rest_(dump) {
    constexpr size_t kFixedHeaderBytes = 16;
    Take(kFixedHeaderBytes + sizeof(lua_Integer) + sizeof(lua_Number));
  }

  // Reads one function with those inside it, and returns the upvalues that they assign.
  Upvalues Function() {
    SkipString();
    Size();   // The first line,
    Size();   // the last,
    Take(3);  // and the shape of its frame.
    Upvalues assigned = Code();
    SkipConstants();
    captures_ = Take(3 * Size());
    const std::string_view own_captures = captures_;
    for (size_t inner = Size(); inner > 0; --inner) {
      const Upvalues by_inner = Function();
      for (size_t i = 0; 3 * i < captures_.size(); ++i) {
        const bool is_our_local = captures_[3 * i] != 0;
        if (by_inner[i] && !is_our_local) assigned.set(static_cast<uint8_t>(captures_[3 * i + 1]));
      }
    }
    for (int list = 0; list < 4; ++list) Size();  // Debug information, which is empty.
    captures_ = own_captures;
    return assigned;
  }

 private:
  std::string_view Take(size_t bytes) {
    RK_CHECK(bytes <= rest_.size());
    return std::exchange(rest_, rest_.substr(bytes)).substr(0, bytes);
  }

  // Seven bits a byte, the highest first; the last byte has its top bit set.
  size_t Size() {
    for (size_t size = 0;;) {
      const auto byte = static_cast<uint8_t>(Take(1)[0]);
      size = size << 7 | (byte & 0x7F);
      if (byte >= 0x80) return size;
    }
  }

  void SkipString() {
    if (const size_t size = Size(); size > 0) Take(size - 1);
  }

  Upvalues Code() {
    constexpr uint32_t kSetUpvalue = 10;
    Upvalues assigned;
    for (size_t count = Size(); count > 0; --count) {
      uint32_t instruction = 0;
      std::memcpy(&instruction, Take(sizeof instruction).data(), sizeof instruction);
      if ((instruction & 0x7F) == kSetUpvalue) assigned.set(instruction >> 16 & 0xFF);
    }
    return assigned;
  }

  void SkipConstants() {
    static_assert(sizeof(lua_Integer) == sizeof(lua_Number));
    for (size_t count = Size(); count > 0; --count) {
      const int type = Take(1)[0] & 0xF;
      if (type == LUA_TNUMBER) Take(sizeof(lua_Number));
      if (type == LUA_TSTRING) SkipString();
    }
  }

  std::string_view rest_;
  // Those of the function that was read last: three bytes for each upvalue.
  std::string_view captures_;
};

bool IsNan(lua_State* lua, int index) { return lua_rawequal(lua, index, index) == 0; }

}  // namespace

void UpvalueGuard::Watch(lua_State* lua) {
  const std::string dump = Dump(lua, /*strip=*/true);
  Vm::Of(lua).ChargeForBytes(dump.size());
  const Upvalues assigned = DumpReader(dump).Function();
  for (int upvalue = 1; lua_getupvalue(lua, -1, upvalue) != nullptr; ++upvalue) {
    if (!assigned[upvalue - 1]) {
      lua_pop(lua, 1);
      continue;
    }
    const int value = luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_pushvalue(lua, -1);
    watched_.push_back({luaL_ref(lua, LUA_REGISTRYINDEX), value, upvalue});
  }
}

std::optional<Failure> UpvalueGuard::Restore(lua_State* lua) const {
  std::optional<Failure> failure;
  for (const auto [function, value, upvalue] : watched_) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, function);
    const char* const name = lua_getupvalue(lua, -1, upvalue);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, value);
    const bool same = lua_rawequal(lua, -1, -2) != 0 || (IsNan(lua, -1) && IsNan(lua, -2));
    lua_setupvalue(lua, -3, upvalue);
    lua_pop(lua, 1);
    if (!same) failure = {DefiningLine(lua), fmt::format("the local \"{}\" is read-only", name)};
    lua_pop(lua, 1);
  }
  return failure;
}

}  // namespace realmkeep::script
