#include "dungeon/script/values.h"

#include "dungeon/script/vm/freeze.h"
#include "dungeon/script/vm/keys.h"
#include "dungeon/script/vm/vm.h"
#include "proto/serialized.h"

namespace realmkeep::script {
namespace {

using proto::Value;

constexpr int kStepsPerValue = 8;
// How a body begins that is a serialized Value. No text does.
constexpr std::string_view kValueBody = "\xFF";

class Copier {
 public:
  Copier(lua_State* lua, Handles* handles, std::string_view name)
      : lua_(lua), handles_(handles), name_(name) {}

  void CheckSize(size_t bytes) const {
    if (bytes <= limits::kMaxScriptFieldBytes) return;
    Refuse(fmt::format("a value that is saved or sent may have {} bytes",
                       limits::kMaxScriptFieldBytes));
  }

  // Pops the value on top.
  void Take(Value& value, int depth) {
    Count(2);
    switch (lua_type(lua_, -1)) {
      case LUA_TNIL:
        break;
      case LUA_TBOOLEAN:
        value.set_truth(lua_toboolean(lua_, -1) != 0);
        break;
      case LUA_TNUMBER:
        lua_isinteger(lua_, -1) != 0 ? value.set_integer(lua_tointeger(lua_, -1))
                                     : value.set_real(lua_tonumber(lua_, -1));
        break;
      case LUA_TSTRING:
        Count(lua_rawlen(lua_, -1));
        value.set_text(std::string(TextAt(lua_, -1)));
        break;
      case LUA_TTABLE:
        CopyTable(*value.mutable_table(), depth + 1);
        break;
      default:
        if (handles_ == nullptr || !lua_islightuserdata(lua_, -1)) {
          Refuse(fmt::format("a {} cannot be saved or sent", luaL_typename(lua_, -1)));
        }
        handles_->Describe(lua_gettop(lua_), value);
    }
    lua_pop(lua_, 1);
  }

 private:
  [[noreturn]] void Refuse(const std::string& why) const {
    Fail(lua_, "{}{}{}", name_, name_.empty() ? "" : ": ", why);
  }

  // Tables may share their parts, so a small one can have an enormous copy.
  void Count(size_t bytes) {
    Vm::Of(lua_).Charge(kStepsPerValue / 2 + static_cast<int64_t>(bytes / 16));
    CheckSize(least_bytes_ += bytes);
  }

  void CopyTable(Value::Table& table, int depth) {
    if (depth > limits::kMaxScriptTableNesting) {
      Refuse(
          fmt::format("a table that is saved or sent may nest {} deep, and cannot contain itself",
                      limits::kMaxScriptTableNesting));
    }
    luaL_checkstack(lua_, 8, nullptr);
    PushContents(lua_, -1);
    const int contents = lua_gettop(lua_);
    while (lua_rawgeti(lua_, contents, table.items_size() + 1) != LUA_TNIL) {
      Take(*table.add_items(), depth);
    }
    int entries = 0;
    for (; lua_next(lua_, contents) != 0; lua_pop(lua_, 1)) ++entries;
    if (entries > table.items_size()) CopyKeyed(contents, table, depth);
    lua_settop(lua_, contents - 1);
  }

  void CopyKeyed(int contents, Value::Table& table, int depth) {
    const int count = PushSortedKeys(lua_, contents);
    for (int i = 1; i <= count; ++i) {
      lua_rawgeti(lua_, -1, i);
      const lua_Integer index = lua_isinteger(lua_, -1) != 0 ? lua_tointeger(lua_, -1) : 0;
      if (index >= 1 && index <= table.items_size()) {
        lua_pop(lua_, 1);
        continue;
      }
      lua_pushvalue(lua_, -1);
      Take(*table.add_keys(), depth);
      lua_rawget(lua_, contents);
      Take(*table.add_values(), depth);
    }
  }

  lua_State* const lua_;
  Handles* const handles_;
  const std::string_view name_;
  size_t least_bytes_ = 0;
};

void PushTable(lua_State* lua, const Value::Table& table, Handles& handles) {
  luaL_checkstack(lua, 4, nullptr);
  lua_createtable(lua, table.items_size(), table.keys_size());
  for (int i = 0; i < table.items_size(); ++i) {
    PushValue(lua, table.items(i), handles);
    lua_rawseti(lua, -2, i + 1);
  }
  for (int i = 0; i < std::min(table.keys_size(), table.values_size()); ++i) {
    PushValue(lua, table.keys(i), handles);
    PushValue(lua, table.values(i), handles);
    lua_rawset(lua, -3);
  }
}

}  // namespace

Value ValueAt(lua_State* lua, int index, Handles* handles, std::string_view name) {
  Value value;
  lua_pushvalue(lua, index);
  Copier copier(lua, handles, name);
  copier.Take(value, 0);
  copier.CheckSize(value.ByteSizeLong());
  return value;
}

void PushValue(lua_State* lua, const Value& value, Handles& handles) {
  Vm::Of(lua).Charge(kStepsPerValue);
  switch (value.kind_case()) {
    case Value::KIND_NOT_SET:
      return lua_pushnil(lua);
    case Value::kTruth:
      return lua_pushboolean(lua, static_cast<int>(value.truth()));
    case Value::kInteger:
      return lua_pushinteger(lua, value.integer());
    case Value::kReal:
      return lua_pushnumber(lua, value.real());
    case Value::kText:
      return PushText(lua, value.text());
    case Value::kTable:
      return PushTable(lua, value.table(), handles);
    default:
      return handles.PushDescribed(value);
  }
}

std::string Encode(lua_State* lua, int index, Handles* handles, std::string_view name) {
  return lua_isinteger(lua, index) != 0
             ? std::string(EncodedInteger(lua_tointeger(lua, index)).bytes())
             : Serialized(ValueAt(lua, index, handles, name));
}

void PushEncoded(lua_State* lua, std::string_view bytes, Handles& handles) {
  if (IsInteger(bytes)) return lua_pushinteger(lua, DecodeInteger(bytes));
  Value value;
  if (!value.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    Fail(lua, "a saved value does not parse");
  }
  PushValue(lua, value, handles);
}

std::string EncodeBody(lua_State* lua, int index, Handles& handles) {
  if (lua_type(lua, index) == LUA_TSTRING && !TextAt(lua, index).starts_with(kValueBody)) {
    Vm::Of(lua).ChargeForBytes(lua_rawlen(lua, index));
    return std::string(TextAt(lua, index));
  }
  return std::string(kValueBody) + (lua_isnone(lua, index) ? "" : Encode(lua, index, &handles));
}

void PushBody(lua_State* lua, std::string_view body, Handles& handles) {
  if (!body.starts_with(kValueBody)) return PushText(lua, body);
  PushEncoded(lua, body.substr(kValueBody.size()), handles);
}

}  // namespace realmkeep::script
