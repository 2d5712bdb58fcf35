// The functions that the sandbox replaces, held against Lua's own and docs/lua-library.md.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "dungeon/script/vm/freeze.h"
#include "dungeon/script/vm/vm.h"

namespace realmkeep::script {
namespace {

// Runs chunks, and gives their results with spaces between.
class LuaLibrary : public testing::Test, private Vm::Host {
 protected:
  static constexpr uint64_t kRandomBits = 0xC000'0000'0000'0007;

  // Only steps end a chunk, however busy the machine is.
  std::string Ours(const std::string& chunk) {
    std::string results;
    const std::optional<Failure> failure =
        vm_.Run({.steps = 1'000'000, .cpu = std::chrono::minutes(4)},
                [&] { results = Evaluate(vm_.lua(), chunk); });
    return failure ? "failed: " + failure->what : results;
  }

  void ExpectAsInLua(const std::string& chunk, const std::string& results) {
    const std::unique_ptr<lua_State, void (*)(lua_State*)> stock(luaL_newstate(), lua_close);
    luaL_openlibs(stock.get());
    EXPECT_EQ(Evaluate(stock.get(), chunk), results) << "in Lua's own: " << chunk;
    EXPECT_EQ(Ours(chunk), results) << chunk;
  }

  std::optional<Failure> TryToFreezeGlobals() {
    return vm_.Run({}, [&] {
      lua_pushglobaltable(vm_.lua());
      FreezeAll(vm_.lua(), "it is frozen");
    });
  }

  void FreezeGlobals() { ASSERT_FALSE(TryToFreezeGlobals()); }

  void ExpectRefused(const std::string& chunk, const std::string& why) {
    EXPECT_THAT(Ours(chunk),
                testing::AllOf(testing::StartsWith("raised: "), testing::HasSubstr(why)))
        << chunk;
  }

 private:
  static std::string Evaluate(lua_State* lua, const std::string& chunk) {
    if (luaL_dostring(lua, chunk.c_str())) return "raised: " + std::string(TextAt(lua, -1));
    std::string results;
    for (int i = 1, count = lua_gettop(lua); i <= count; ++i, lua_pop(lua, 1)) {
      results.append(i > 1 ? " " : "").append(luaL_tolstring(lua, i, nullptr));
    }
    return results;
  }

  uint64_t NextRandom(lua_State* /*lua*/) override { return kRandomBits; }
  void Print(const Line& /*line*/, std::string /*text*/) override {}

  Vm vm_{*this};
};

TEST_F(LuaLibrary, MatchesTheZeroByteWithItsOldClass) {
  ExpectAsInLua(R"(return ("zig\0zag"):gsub("%z", "-"))", "zig-zag 1");
  ExpectAsInLua(R"(return ("Z\0z"):match("%Z+"), ("oz"):find("%f[%z]"))", "Z 3 2");
}

TEST_F(LuaLibrary, ReadsEveryEscapeInASetAsLuaDoes) {
  ExpectAsInLua(R"(
    local all, classes = "", ""
    for byte = 0, 255 do all = all .. string.char(byte) end
    for letter in all:gmatch(".") do
      if all:gsub("[^%" .. letter .. "]", "") ~= letter then classes = classes .. letter end
    end
    return classes)",
                "ACDGLPSUWXZacdglpsuwxz");
}

TEST_F(LuaLibrary, DrawsAWholeIntegerForZero) {
  EXPECT_EQ(Ours("return math.random(0) == 0xC000000000000007"), "true");
  ExpectAsInLua("return (pcall(math.random, 1, 6, 2)), (pcall(math.random, -1))", "false false");
  ExpectAsInLua("return math.random(0, 0), (pcall(math.random, 1, 0))", "0 false");
}

TEST_F(LuaLibrary, DrawsTheNumbersThatReleasedWorldsDrew) {
  EXPECT_EQ(Ours("return math.random(), math.random(16), math.random(100, 103)"), "0.75 8 103");
}

TEST_F(LuaLibrary, FormatsATableAsTextOnlyForPercentS) {
  ExpectAsInLua(R"(
    local calls = 0
    local five = setmetatable({}, { __tostring = function() calls = calls + 1 return "5" end })
    local function takes(form, value) return (pcall(string.format, form, value)) end
    return takes("%q", {}), takes("%q", type), takes("%q", five), takes("%d", five),
      ("%d%%%2s"):format(1, five, five), calls)",
                "false false false false 1% 5 1");
}

TEST_F(LuaLibrary, ShowsATablesNameAndNoAddress) {
  EXPECT_EQ(Ours(R"(
    axe = setmetatable({}, { __name = "Axe" })
    local numbered = setmetatable({}, { __name = 1 })
    return tostring(axe), ("%%%s|%s"):format(axe, {}), tostring(numbered))"),
            "Axe %Axe|table table");
  FreezeGlobals();
  EXPECT_EQ(Ours("return tostring(axe)"), "Axe");
}

TEST_F(LuaLibrary, IteratesFromTheKeyThatItIsGiven) {
  ExpectAsInLua(R"(
    local step, list = pairs { "a", "b", "c" }
    return step(list), step(list), step(list, 2), step(list, 1), step(list, 3), step({ "x" }))",
                "1 1 3 2 nil 1 x");
  ExpectAsInLua("local step, list = pairs { 'a', 'b' } return step(list, 1)", "2 b");
}

TEST_F(LuaLibrary, RunsOneIteratorManyTimesAndWithinItself) {
  ExpectAsInLua(R"(
    local step, set = pairs { x = 1, y = 1, [2] = 1 }
    local function count()
      local n = 0
      for _ in step, set do for _ in step, set do n = n + 1 end end
      return n
    end
    local before = count()
    set.z = 1
    return before, count())",
                "9 16");
}

TEST_F(LuaLibrary, IteratesOnFromAKeyThatWasCleared) {
  EXPECT_EQ(Ours(R"(
    local step, set = pairs { a = 1, b = 2, c = 3, d = 4 }
    local seen = ""
    for key in step, set do
      set[key], set.c = nil, nil
      seen = seen .. key .. (step(set, key) or ".")
    end
    return seen)"),
            "abbdd.");
}

TEST_F(LuaLibrary, IteratesWithoutArgumentsAsReleasedWorldsMay) {
  EXPECT_EQ(Ours("local step = pairs { 'a', 'b' } return step(), step(), step()"), "1 2 nil");
}

TEST_F(LuaLibrary, IteratesInFewStepsForEachKey) {
  Ours("big = {} for i = 1, 40000 do big[i] = i end small = table.move(big, 1, 3000, 1, {})");
  FreezeGlobals();
  EXPECT_EQ(Ours("local n = 0 for _ in pairs(big) do n = n + 1 end return n"), "40000");
  EXPECT_EQ(Ours(R"(
    local step, followed = pairs(small), 0
    for key in step, small do followed = followed + (step(small, key) and 1 or 0) end
    return followed)"),
            "2999");
}

TEST_F(LuaLibrary, GivesAnErrorOfAHandlerToThatHandler) {
  ExpectAsInLua(R"(
    return xpcall(error, function(n) if n < 3 then error(n + 1) end return n * 10, "more" end, 1))",
                "false 30");
  ExpectAsInLua("local ok, why = xpcall(error, error) return ok, type(why)", "false string");
  ExpectAsInLua("return xpcall(error, function() end)", "false nil");
  ExpectAsInLua("return xpcall(math.max, error, 1, 2)", "true 2");
}

TEST_F(LuaLibrary, HidesOnlyTheSandboxsOwnMetatables) {
  ExpectAsInLua(R"(
    plain, shut = {}, setmetatable({}, { __metatable = false })
    return getmetatable(plain), getmetatable(shut), (pcall(getmetatable)))",
                "nil false false");
  FreezeGlobals();
  EXPECT_EQ(Ours("return getmetatable(plain), getmetatable(shut), getmetatable('')"),
            "nil false nil");
}

TEST_F(LuaLibrary, LetsAScriptCatchARangeThatIsWrong) {
  for (const std::string call :
       {"table.unpack, {}, 1, 1 << 40", "table.unpack, {}, math.mininteger, math.maxinteger",
        "table.concat, { 'a' }, '', 1, 1 << 40", "table.move, {}, -1, math.maxinteger, 1",
        "table.move, {}, 1, 1 << 40, math.maxinteger", "table.move, 7, 1, 1 << 40, 1",
        "table.move, setmetatable({}, { __index = error }), 1, 1 << 40, 1",
        "table.sort, setmetatable({}, { __len = function() return 1 << 40 end })"}) {
    ExpectAsInLua("return (pcall(" + call + "))", "false");
  }
}

TEST_F(LuaLibrary, StopsAtARangeThatIsTooLongForItsBudget) {
  for (const std::string call :
       {"table.move, {}, 1, 1 << 40, 2", "table.insert, long, 1, 0", "table.remove, long, 1",
        "table.concat, long", "table.sort, long", "xpcall, error, function() ::a:: goto a end"}) {
    EXPECT_THAT(Ours("local long = setmetatable({}, { __index = function() return '' end, "
                     "__len = function() return 1 << 30 end }) pcall(" +
                     call + ")"),
                testing::HasSubstr("budget"))
        << call;
  }
}

TEST_F(LuaLibrary, MovesAndJoinsUpToTheEndsOfTheIntegers) {
  ExpectAsInLua(R"(
    local top, bottom = math.maxinteger, math.mininteger
    local t = table.move({ "a", "b" }, 1, 2, top - 1)
    table.move(t, top - 1, top, bottom)
    return table.concat(t, 0, top - 1, top), table.unpack(t, bottom, bottom + 1))",
                "a0b a b");
  ExpectAsInLua(R"(
    local function moved(...) return table.concat(table.move({ 1, 2, 3, 4 }, ...)) end
    return moved(1, 3, 2), moved(2, 4, 1), moved(3, 2, 1), moved(2, 3, 1, {}))",
                "1123 2344 1234 23");
}

TEST_F(LuaLibrary, AsksOnceForALengthAndBelievesIt) {
  ExpectAsInLua(R"(
    local asked = 0
    local function of(length)
      return setmetatable({ "a" }, { __len = function() asked = asked + 1 return length end })
    end
    local negative, full = of(-3), of(math.maxinteger)
    table.insert(negative, "n")
    table.insert(full, "f")
    return negative[-2], full[math.mininteger], table.concat(of(1)), table.unpack(of(1)), asked)",
                "n f a a 4");
}

TEST_F(LuaLibrary, ChecksOnlyTheArgumentsThatLuaChecks) {
  ExpectAsInLua("return select('#', table.unpack('abc')), pcall(table.sort, { 1 }, 5)", "3 true");
  ExpectAsInLua("return #table.move('abc', 1, 2, 1, { 1, 2 })", "0");
}

TEST_F(LuaLibrary, JoinsNoMoreThanAStringMayHold) {
  EXPECT_THAT(Ours("table.concat(setmetatable({}, { __index = type }), '', 1, 1 << 40)"),
              testing::HasSubstr("a string may have"));
}

TEST_F(LuaLibrary, FreezesKeysThatLookLikeMetamethods) {
  Ours("__count, Class = 0, { __count = 0 } Class.__index = Class one = setmetatable({}, Class)");
  FreezeGlobals();
  for (const char* write :
       {"__count = 1", "Class.__count = 1", "Class.__index = nil", "Class.__mode = 'k'",
        "rawset(Class, '__count', 1)", "getmetatable(one).__count = 1", "one.__index = Class",
        "getmetatable(setmetatable({}, Class)).__index = {}",
        "setmetatable({}, { __newindex = Class }).__count = 1"}) {
    ExpectRefused(write, "read-only: it is frozen");
  }
  EXPECT_EQ(Ours("return __count, Class.__count, rawget(Class, '__index') == Class"), "0 0 true");
}

TEST_F(LuaLibrary, UsesFrozenTablesAsClasses) {
  Ours(R"(
    Base = { __tostring = function(o) return "n" .. o.n end }
    function Base:new(o) self.__index = self return setmetatable(o, self) end
    function Base.__add(a, b) return Base:new { n = a.n + b.n } end
    function Base:twice() return 2 * self.n end
    Derived = Base:new {}
    early, late = Base:new { n = 1 }, Derived:new { n = 2 }
    Shut, Bare = { __metatable = "shut" }, {}
    own = { __call = function() return "called" end }
    setmetatable(own, own))");
  FreezeGlobals();
  EXPECT_EQ(Ours(R"(
    local made = Base:new { n = 3 }
    return tostring(early + made), made:twice(), late:twice(), Derived:new { n = 5 }:twice(), own(),
      getmetatable(made) == Base, rawset(Base, "__index", Base) == Base,
      getmetatable(setmetatable(made, Bare)) == Bare, getmetatable(setmetatable(made, nil)))"),
            "n4 6 4 10 called true true true nil");
  EXPECT_EQ(Ours("return getmetatable(setmetatable({}, Shut))"), "shut");
  ExpectRefused("setmetatable(setmetatable({}, Shut), nil)", "protected");
}

TEST_F(LuaLibrary, MovesNoIteratorThatWasMadeBeforeTheFreeze) {
  Ours(R"(
    word, step, begun = ("a b"):gmatch("%a"), pairs { {} }, pairs { 1, 2 }
    begun()
    local hidden = ("a b"):gmatch("%a")
    function take() return hidden() end)");
  FreezeGlobals();
  for (const char* call : {"word()", "take()", "for _ in word do end", "step()", "begun()"}) {
    ExpectRefused(call, "iterator is read-only");
  }
  EXPECT_EQ(Ours("local w, s = ('a b'):gmatch('%a'), pairs { 1, 2 } return w(), w(), s(), (s())"),
            "a b 1 2");
}

TEST_F(LuaLibrary, KeepsFrozenIteratorsThatAreGivenTheirPosition) {
  Ours(R"(
    step, set = pairs { a = 1, c = 3 }
    step(set)
    set.b = 2
    long_step, long = pairs { ("x"):rep(3000):byte(1, -1) }
    odd_step, odd = pairs { [{}] = 1 }
    code, item = utf8.codes("ab"), ipairs {})");
  FreezeGlobals();
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(Ours("return step(set, 'a'), step(set), step(set, 'c'), step { 7 }"), "b a nil 1 7");
    EXPECT_EQ(Ours("return code('ab', 0), item({ 7 }, 0)"), "1 1 7");
  }
  EXPECT_EQ(Ours("local n = 0 for _ in long_step, long do n = n + 1 end return n"), "3000");
  ExpectRefused("odd_step(odd)", "no repeatable order");
}

TEST_F(LuaLibrary, FreezesWhatOnlyAStringLeadsTo) {
  Ours("string.notes = {} string = nil");
  FreezeGlobals();
  ExpectRefused("(''):upper().notes.x = 1", "read-only");
}

TEST_F(LuaLibrary, RefusesToMakeATableWeakAfterwards) {
  for (const std::string write :
       {"meta.__mode = 'k'", "meta.__gc = print", "rawset(meta, '__mode', 'v')",
        "setmetatable(meta, nil).__mode = 'k'"}) {
    ExpectRefused("local meta = {} setmetatable({}, meta) " + write, "is not available");
  }
  Ours("Weak = { __mode = 'k' }");
  FreezeGlobals();
  ExpectRefused("setmetatable({}, Weak)", "__mode is not available");
}

TEST_F(LuaLibrary, RefusesToFreezeATableThatGotAFinalizerUnwatched) {
  EXPECT_EQ(Ours("local meta = setmetatable({}, {}) t = setmetatable({}, meta) meta.__gc = type"),
            "");
  const std::optional<Failure> failure = TryToFreezeGlobals();
  ASSERT_TRUE(failure);
  EXPECT_THAT(failure->what, testing::HasSubstr("__gc is not available"));
}

TEST_F(LuaLibrary, LetsAMetatableInUseChangeInOtherWays) {
  ExpectAsInLua(R"(
    Class = {}
    one = setmetatable({}, Class)
    Class.__index, Class.x, Class.__mode = Class, 1, nil
    rawset(Class, "__len", function() return 2 end)
    local Derived = {}
    local two, bare = setmetatable({}, Derived), getmetatable(Derived)
    setmetatable(Derived, Class).__index = Derived
    return one.x, #one, two.x, bare, getmetatable(Class), (pcall(rawset, Class, nil, 1)))",
                "1 2 1 nil nil false");
  FreezeGlobals();
  EXPECT_EQ(Ours("return one.x, #one, getmetatable(Class)"), "1 2 nil");
}

}  // namespace
}  // namespace realmkeep::script
