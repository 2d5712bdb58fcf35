#include "dungeon/script/vm/inspect.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

#include "dungeon/script/vm/freeze.h"
#include "dungeon/script/vm/library.h"
#include "dungeon/script/vm/vm.h"

namespace realmkeep::script {
namespace {

class Inspector {
 public:
  Inspector(lua_State* lua, size_t most_bytes) : lua_(lua), most_bytes_(most_bytes) {}

  std::string Show(int index) {
    luaL_checkstack(lua_, 4, nullptr);
    if (lua_istable(lua_, index)) return ShowTable(lua_absindex(lua_, index));
    if (lua_isfunction(lua_, index)) return "function";
    if (lua_type(lua_, index) == LUA_TSTRING) return Quoted(TextAt(lua_, index));
    luaL_tolstring(lua_, index, nullptr);
    std::string text(TextAt(lua_, -1));
    lua_pop(lua_, 1);
    return text;
  }

 private:
  static constexpr size_t kMostDepth = 6;
  // Entries are sorted, so all of a table's are looked at or none, and this bounds that work.
  static constexpr size_t kMostEntries = 200;

  std::string Quoted(std::string_view text) const {
    const std::string shown(text.substr(0, most_bytes_));
    return '"' + absl::Utf8SafeCEscape(shown) + (shown.size() < text.size() ? "\"..." : "\"");
  }

  std::string ShowKey(int index) {
    const auto is_word = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
    if (lua_type(lua_, index) == LUA_TSTRING) {
      const std::string_view name = TextAt(lua_, index).substr(0, most_bytes_);
      if (!name.empty() && !absl::ascii_isdigit(name[0]) && std::ranges::all_of(name, is_word))
        return std::string(name);
    }
    return lua_istable(lua_, index) ? "[{...}]" : '[' + Show(index) + ']';
  }

  std::string ShowTable(int table) {
    const void* const identity = lua_topointer(lua_, table);
    if (open_.size() == kMostDepth || std::ranges::count(open_, identity) > 0) return "{...}";
    open_.push_back(identity);
    PushContents(lua_, table);
    std::string text = ShowEntries(lua_gettop(lua_));
    lua_pop(lua_, 1);
    open_.pop_back();
    return text.empty() ? "{}" : "{ " + text + " }";
  }

  // The list comes first, and then all else by its key.
  std::string ShowEntries(int table) {
    std::string text;
    const auto add = [&](const std::string& entry) { text += (text.empty() ? "" : ", ") + entry; };
    lua_Integer length = 0;
    for (; !is_full() && lua_rawgeti(lua_, table, length + 1) != LUA_TNIL; ++length) {
      add(Counted(""));
      lua_pop(lua_, 1);
    }
    lua_settop(lua_, table);
    if (is_full()) return add("..."), text;

    lua_newtable(lua_);
    const int values = table + 1;
    // By a number's value, or else by the text; and where its own value is in `values`.
    std::vector<std::tuple<lua_Number, std::string, int>> keys;
    for (lua_pushnil(lua_); lua_next(lua_, table) != 0;) {
      const lua_Integer place = lua_isinteger(lua_, -2) != 0 ? lua_tointeger(lua_, -2) : 0;
      if (place >= 1 && place <= length) {
        lua_pop(lua_, 1);
        continue;
      }
      if (keys.size() == kMostEntries) {
        lua_settop(lua_, table);
        shown_bytes_ += kMostEntries;
        return add(fmt::format("... more than {} keys", kMostEntries)), text;
      }
      const bool is_number = lua_type(lua_, -2) == LUA_TNUMBER;
      keys.emplace_back(is_number ? lua_tonumber(lua_, -2) : HUGE_VAL, ShowKey(-2),
                        keys.size() + 1);
      lua_rawseti(lua_, values, std::ssize(keys));
    }
    std::ranges::sort(keys);
    for (const auto& [rank, key, number] : keys) {
      if (is_full()) {
        add("...");
        break;
      }
      lua_rawgeti(lua_, values, number);
      add(Counted(key + " = "));
      lua_pop(lua_, 1);
    }
    lua_settop(lua_, table);
    return text;
  }

  // An entry, whose value is on top.
  std::string Counted(const std::string& key) {
    const size_t before = shown_bytes_;
    std::string entry = key + Show(-1);
    shown_bytes_ = std::max(shown_bytes_, before + entry.size() + 2);
    return entry;
  }

  bool is_full() const { return shown_bytes_ >= most_bytes_; }

  lua_State* const lua_;
  const size_t most_bytes_;
  size_t shown_bytes_ = 0;
  // The tables that are being shown, outermost first.
  std::vector<const void*> open_;
};

}  // namespace

bool HasOwnText(lua_State* lua, int index) {
  if (!lua_istable(lua, index) || luaL_getmetafield(lua, index, "__tostring") == LUA_TNIL)
    return false;
  lua_pop(lua, 1);
  return true;
}

std::string Inspect(lua_State* lua, int index, size_t most_bytes) {
  return Inspector(lua, most_bytes).Show(index);
}

int Print(lua_State* lua) {
  constexpr int kStepsPerLine = 1000;
  constexpr size_t kMostBytes = 2000;
  Vm& vm = Vm::Of(lua);
  vm.Charge(kStepsPerLine);
  std::string text;
  for (int i = 1, count = lua_gettop(lua); i <= count && text.size() < kMostBytes; ++i) {
    if (i > 1) text += ' ';
    if (lua_istable(lua, i) && !HasOwnText(lua, i)) {
      text += Inspect(lua, i, kMostBytes);
    } else {
      PushAsText(lua, i);
      text += TextAt(lua, -1).substr(0, kMostBytes);
      lua_pop(lua, 1);
    }
  }
  vm.host().Print(RunningLine(lua).value_or(Line()), std::move(text));
  return 0;
}

}  // namespace realmkeep::script
