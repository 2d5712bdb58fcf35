#include <algorithm>
#include <cstring>
#include <string>

#include "dungeon/script/vm/library.h"
#include "dungeon/script/vm/pattern.h"

namespace realmkeep::script {
namespace {

// An optional argument that counts from 1, or from the end, as an offset.
size_t StartAt(lua_State* lua, int index, std::string_view subject) {
  const lua_Integer start = luaL_optinteger(lua, index, 1);
  if (start >= 0) return std::max<lua_Integer>(start, 1) - 1;
  return start < -std::ssize(subject) ? 0 : std::ssize(subject) + start;
}

int PushSpan(lua_State* lua, Pattern::Span span) {
  lua_pushinteger(lua, static_cast<lua_Integer>(span.begin) + 1);
  lua_pushinteger(lua, static_cast<lua_Integer>(span.end));
  return 2;
}

int NoMatch(lua_State* lua) {
  lua_pushnil(lua);
  return 1;
}

int FindPlain(lua_State* lua, std::string_view subject, size_t start, std::string_view wanted) {
  const auto* found = static_cast<const char*>(
      memmem(subject.data() + start, subject.size() - start, wanted.data(), wanted.size()));
  const size_t begin = found != nullptr ? found - subject.data() : subject.size();
  Vm::Of(lua).ChargeForBytes(begin - start + wanted.size());
  return found != nullptr ? PushSpan(lua, {begin, begin + wanted.size()}) : NoMatch(lua);
}

int Find(lua_State* lua) {
  const std::string_view subject = CheckText(lua, 1), source = CheckText(lua, 2);
  const size_t start = StartAt(lua, 3, subject);
  if (start > subject.size()) return NoMatch(lua);
  if (lua_toboolean(lua, 4) != 0 || source.find_first_of("^$*+?.([%-") == source.npos) {
    return FindPlain(lua, subject, start, source);
  }
  Pattern pattern(lua, source, /*may_anchor=*/true);
  const std::optional<Pattern::Span> match = pattern.Search(subject, start);
  if (!match) return NoMatch(lua);
  const int results = PushSpan(lua, *match);
  return results + (pattern.capture_count() > 0 ? pattern.PushCaptures() : 0);
}

int Match(lua_State* lua) {
  const std::string_view subject = CheckText(lua, 1);
  Pattern pattern(lua, CheckText(lua, 2), /*may_anchor=*/true);
  return pattern.Search(subject, StartAt(lua, 3, subject)) ? pattern.PushCaptures() : NoMatch(lua);
}

// The upvalues are the subject, the pattern, where to go on, and whether a match ended there. In a
// frozen iterator, the reason takes the place of the third.
int NextMatch(lua_State* lua) {
  if (const void* reason = lua_touserdata(lua, lua_upvalueindex(3))) {
    Fail(lua, "this gmatch iterator is read-only, so call gmatch in the handler: {}",
         static_cast<const char*>(reason));
  }
  Pattern pattern(lua, TextAt(lua, lua_upvalueindex(2)), /*may_anchor=*/false);
  const size_t start = lua_tointeger(lua, lua_upvalueindex(3));
  const size_t last_end = lua_toboolean(lua, lua_upvalueindex(4)) != 0 ? start : std::string::npos;
  const auto match = pattern.Search(TextAt(lua, lua_upvalueindex(1)), start, last_end);
  if (!match) return 0;
  lua_pushinteger(lua, static_cast<lua_Integer>(match->end));
  lua_replace(lua, lua_upvalueindex(3));
  lua_pushboolean(lua, 1);
  lua_replace(lua, lua_upvalueindex(4));
  return pattern.PushCaptures();
}

int Gmatch(lua_State* lua) {
  const size_t start = StartAt(lua, 3, CheckText(lua, 1));
  CheckText(lua, 2);
  lua_settop(lua, 2);
  lua_pushinteger(lua, static_cast<lua_Integer>(start));
  lua_pushboolean(lua, 0);
  lua_pushcclosure(lua, NextMatch, 4);
  return 1;
}

// The result of a gsub. Its bytes are Lua's, so that they count against the budget.
class Substitution {
 public:
  static constexpr int kReplacement = 3;

  Substitution(lua_State* lua, const Pattern& pattern) : lua_(lua), pattern_(pattern) {
    luaL_buffinit(lua, &buffer_);
  }

  void Append(std::string_view text) {
    Vm::Of(lua_).ChargeForBytes(text.size());
    luaL_addlstring(&buffer_, text.data(), text.size());
    CheckLength(lua_, static_cast<double>(luaL_bufflen(&buffer_)));
  }

  void AppendReplacementOf(std::string_view match) {
    if (lua_isstring(lua_, kReplacement) != 0) return Expand(TextAt(lua_, kReplacement), match);
    if (lua_istable(lua_, kReplacement)) {
      pattern_.PushCapture(0);
      lua_gettable(lua_, kReplacement);
    } else {
      lua_pushvalue(lua_, kReplacement);
      lua_call(lua_, pattern_.PushCaptures(), 1);
    }
    if (lua_toboolean(lua_, -1) != 0) return AppendTop();
    lua_pop(lua_, 1);
    Append(match);
  }

  void Push() { luaL_pushresult(&buffer_); }

 private:
  void AppendTop() {
    if (lua_isstring(lua_, -1) == 0) Fail(lua_, "a {} is no replacement", luaL_typename(lua_, -1));
    luaL_addvalue(&buffer_);
    Append("");
  }

  void Expand(std::string_view form, std::string_view match) {
    for (size_t escape = form.find('%'); escape != form.npos; escape = form.find('%')) {
      Append(form.substr(0, escape));
      const char letter = escape + 1 < form.size() ? form[escape + 1] : '\0';
      if (letter >= '1' && letter <= '9') {
        pattern_.PushCapture(letter - '1');
        AppendTop();
      } else if (letter == '0' || letter == '%') {
        Append(letter == '0' ? match : "%");
      } else {
        Fail(lua_, "in a replacement, \"%\" must come before a digit or another \"%\"");
      }
      form.remove_prefix(escape + 2);
    }
    Append(form);
  }

  lua_State* const lua_;
  const Pattern& pattern_;
  luaL_Buffer buffer_;
};

int Gsub(lua_State* lua) {
  constexpr int kReplacement = Substitution::kReplacement;
  const std::string_view subject = CheckText(lua, 1);
  Pattern pattern(lua, CheckText(lua, 2), /*may_anchor=*/true);
  luaL_argexpected(lua,
                   lua_isstring(lua, kReplacement) != 0 || lua_istable(lua, kReplacement) ||
                       lua_isfunction(lua, kReplacement),
                   kReplacement, "string/function/table");
  lua_Integer most = luaL_optinteger(lua, 4, LUA_MAXINTEGER);
  if (pattern.anchored()) most = std::min<lua_Integer>(most, 1);

  Substitution result(lua, pattern);
  lua_Integer count = 0;
  size_t done = 0;
  for (; count < most; ++count) {
    const auto match = pattern.Search(subject, done, count > 0 ? done : subject.npos);
    if (!match) break;
    result.Append(subject.substr(done, match->begin - done));
    result.AppendReplacementOf(subject.substr(match->begin, match->end - match->begin));
    done = match->end;
  }
  result.Append(subject.substr(done));
  result.Push();
  lua_pushinteger(lua, count);
  return 2;
}

int Rep(lua_State* lua) {
  const size_t text = CheckText(lua, 1).size();
  const auto times = static_cast<double>(luaL_checkinteger(lua, 2));
  const size_t separator = lua_isnoneornil(lua, 3) ? 0 : CheckText(lua, 3).size();
  if (text + separator == 0 || times <= 0) {
    lua_pushliteral(lua, "");
    return 1;
  }
  CheckLength(lua, static_cast<double>(text + separator) * times - static_cast<double>(separator));
  return CallWrapped(lua);
}

int Format(lua_State* lua) {
  const std::string_view form = CheckText(lua, 1);
  int argument = 1;
  for (size_t at = form.find('%'); at != form.npos; at = form.find('%', at + 1)) {
    at = form.find_first_not_of("-+ #.0123456789", at + 1);
    if (at == form.npos) break;
    if (form[at] == 'p') Fail(lua, "%p is not available, since addresses are not repeatable");
    if (form[at] == '%' || ++argument > lua_gettop(lua)) continue;
    if (form[at] == 's' && (lua_istable(lua, argument) || lua_isfunction(lua, argument))) {
      PushAsText(lua, argument);
      lua_replace(lua, argument);
    }
  }
  return ChargeForStrings(lua);
}

// For a function that may return a value for each byte.
int ChargeForResults(lua_State* lua) {
  const int results = CallWrapped(lua);
  Vm::Of(lua).Charge(results);
  return results;
}

}  // namespace

void CheckLength(lua_State* lua, double bytes) {
  if (bytes > limits::kMaxScriptStringBytes) {
    Fail(lua, "a string may have {} bytes, by the memory budget", limits::kMaxScriptStringBytes);
  }
}

void FreezeIfGmatchIterator(lua_State* lua, const char* reason) {
  if (lua_tocfunction(lua, -1) != NextMatch) return;
  lua_pushlightuserdata(lua, const_cast<char*>(reason));
  lua_setupvalue(lua, -2, 3);
}

void MendStringLibrary(lua_State* lua) {
  constexpr luaL_Reg kReplaced[] = {
      {"find", Find}, {"gmatch", Gmatch}, {"gsub", Gsub}, {"match", Match}, {}};
  luaL_setfuncs(lua, kReplaced, 0);
  Wrap(lua, "byte", ChargeForResults);
  Wrap(lua, "format", Format);
  Wrap(lua, "rep", Rep);
  for (const char* name : {"lower", "pack", "packsize", "reverse", "unpack", "upper"}) {
    Wrap(lua, name, ChargeForStrings);
  }
  lua_pushnil(lua);
  lua_setfield(lua, -2, "dump");

  // All strings share one metatable, which would be a place to keep state.
  lua_pushliteral(lua, "");
  lua_getmetatable(lua, -1);
  lua_pushboolean(lua, 0);
  lua_setfield(lua, -2, "__metatable");
}

}  // namespace realmkeep::script
