#pragma once

// Between Lua's values and proto::Value. What cannot be converted is raised as a Lua error.

#include <string>
#include <string_view>

#include "dungeon/schema/value.h"
#include "dungeon/script/vm/lua.h"
#include "proto/wire.h"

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

// Counters are so common that a serialized Value which is an integer goes round Protobuf's parser.
inline constexpr char kIntegerTag = proto::Value::kIntegerFieldNumber << 3;

inline bool IsInteger(std::string_view bytes) { return bytes.starts_with(kIntegerTag); }

class EncodedInteger {
 public:
  explicit EncodedInteger(int64_t number) {
    uint64_t rest = wire::ZigZag(number);
    for (; rest >= 0x80; rest >>= 7) bytes_[size_++] = static_cast<char>(rest | 0x80);
    bytes_[size_++] = static_cast<char>(rest);
  }

  std::string_view bytes() const { return {bytes_, size_}; }

 private:
  char bytes_[11] = {kIntegerTag};
  size_t size_ = 1;
};

inline int64_t DecodeInteger(std::string_view bytes) {
  uint64_t zigzag = 0;
  for (size_t i = bytes.size() - 1; i > 0; --i) zigzag = zigzag << 7 | (bytes[i] & 0x7F);
  return wire::UnZigZag(zigzag);
}

}  // namespace realmkeep::script
