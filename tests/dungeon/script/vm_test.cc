// What scripts cannot do, and the standard library that they have instead of Lua's own.

#include "dungeon/script/vm/vm.h"

#include "tests/dungeon/script/scripted.h"

namespace realmkeep {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class EndlessWork : public testing::TestWithParam<const char*> {};

TEST_P(EndlessWork, IsStoppedAtItsLineAndUndone) {
  Sandbox sandbox;
  EXPECT_THAT(
      RunHandler(sandbox, std::string("self.object:add('Opaque') print('early')\n") + GetParam()),
      AllOf(StartsWith("scripts/a.lua:2: "), HasSubstr("budget"),
            testing::EndsWith("was undone)")));
  sandbox.Do([&] { EXPECT_FALSE(sandbox.core().Objects().at(0).Get("Opaque")); });
}

INSTANTIATE_TEST_SUITE_P(
    Script, EndlessWork,
    testing::Values(
        "while true do end", "while true do pcall(function() while true do end end) end",
        "while true do pcall(error) end", "xpcall(error, function() while true do end end)",
        "local function f() return f() end f()",
        "local function c() local a <close>, b = setmetatable({}, { __close = c }) while true do "
        "end end c()",
        "local _ = ('a'):rep(40):find(('a*'):rep(12) .. 'b')",
        "local _ = ('a'):rep(40):gsub(('a-'):rep(12) .. 'b', '')",
        "for _ in ('('):rep(200000):gmatch('%b()') do end", "table.move({}, 1, 1 << 40, 2)",
        "table.insert(setmetatable({}, { __len = function() return 1 << 40 end }), 1, 0)",
        "table.remove(setmetatable({}, { __len = function() return 1 << 40 end }), 1)",
        "table.sort(setmetatable({}, { __len = function() return 1 << 30 end }))",
        "table.concat(setmetatable({}, { __index = type }), '', 1, 1 << 40)",
        "local s = ('a'):rep(1 << 19) while true do s:upper() end",
        "local a = ('\\0'):rep(1 << 19) local b = a .. 'x' while a < b do end",
        "local t = {} for i = 1, 1e5 do t[i] = i end for _ in next, t do end",
        "local s = 'x' while true do s = s .. s end", "local _ = ('x'):rep(1 << 40)",
        "local t = {} while true do t[#t + 1] = ('x'):rep(1 << 16) .. #t end",
        "local t = {} for i = 1, 1e9 do t[i] = {} end",
        "while true do realm.spawn('', { 0, 0 }) end",
        "while true do self.object:tell(('x'):rep(1000)) end",
        "while true do self:after(1, 'x') end"));

TEST(Script, RepeatsNothingAtOnce) { EXPECT_EQ(RunHandler("print(#(''):rep(1 << 40))"), "0"); }

TEST(Script, FailsWhereOneAllocationIsPastAllBounds) {
  EXPECT_THAT(RunHandler("pcall(string.pack, 'c2000000000', '') print('went on')"),
              AllOf(StartsWith("scripts/a.lua:1: "), HasSubstr("memory budget")));
}

TEST(Script, FailsOnRecursionWithoutEnd) {
  EXPECT_THAT(RunHandler("local function f() return 1 + f() end f()"),
              StartsWith("scripts/a.lua:1: "));
  EXPECT_THAT(RunHandler("local function f() return ('x'):gsub('x', f) end f()"),
              HasSubstr("overflow"));
}

TEST(Script, MayMakeMoreGarbageThanItMayHold) {
  EXPECT_EQ(RunHandler("local n, s = 0, ('x'):rep(1 << 10) "
                       "for i = 1, 80 do n = n + #s:rep(1 << 9) end print(n >> 20)"),
            "40");
}

TEST(Script, ReachesNothingOutside) {
  EXPECT_EQ(RunHandler("print(io, os, debug, package, coroutine, load, loadfile, dofile, "
                       "collectgarbage, string.dump, getmetatable(''), getmetatable(self))"),
            "nil nil nil nil nil nil nil nil nil nil nil nil");
  EXPECT_THAT(RunHandler("require('os')"), HasSubstr("there is no script \"os\""));
  EXPECT_THAT(RunHandler("setmetatable({}, { __gc = print })"), HasSubstr("__gc is not available"));
}

TEST(Script, KeepsNoStateOutsideItsFields) {
  const std::string before =
      "total = 0 local kept, count = { { 1 } }, 0 local function bump() count = count + 1 end";
  for (const char* write :
       {"total = 1", "fresh = 1", "_G.total = 1", "rawset(_G, 'total', 1)", "kept[1][1] = 2",
        "table.insert(kept, 1)", "Probe.x = 1", "string.x = 1", "realm.spawn = nil", "count = 1",
        "bump()", "(function() count = 5 end)()", "self.object.x = 1"}) {
    EXPECT_THAT(RunHandler(write, before),
                AllOf(StartsWith("scripts/a.lua:1: "), HasSubstr("state belongs in a field")))
        << write;
  }
}

TEST(Script, FindsALocalAsItWasAfterAHandlerChangedIt) {
  Sandbox sandbox;
  EXPECT_THAT(RunHandler(sandbox, "count = count + 1 error(count)", "local count = 0"),
              HasSubstr(":1: 1 ("));
  sandbox.Do([&] { sandbox.Make({"Probe"}); });
  EXPECT_THAT(Take(sandbox, Output::kFailure), testing::ElementsAre(HasSubstr(":1: 1 (")));
}

TEST(Script, ReadsItsConstantsAndClassesAsEver) {
  EXPECT_EQ(RunHandler(R"(
    local own = 0
    local function count() own = own + 1 end
    for _ in pairs(LOOT) do count() end
    print(own, #LOOT, table.concat(LOOT, "+"), next(LOOT), rawget(LOOT, 1), rawlen(LOOT))
    print(origin:twice(), Point.new(4):twice(), getmetatable(origin) == Point, echo.word))",
                       R"(
    LOOT = { "axe", "bow", rare = true }
    Point = {} Point.__index = Point
    function Point.new(x) return setmetatable({ x = x }, Point) end
    function Point:twice() return 2 * self.x end
    origin = Point.new(3)
    echo = setmetatable({}, { __index = function(_, key) return key end }))"),
            "3 2 axe+bow 1 axe 2\n6 8 true word");
}

TEST(Script, IteratesAndSortsInOneOrder) {
  EXPECT_EQ(RunHandler(R"(
    local t, a, b = { z = 1, [2.5] = 1, a = 1, [true] = 1, [-1] = 1, [10] = 1, m = 1 }, {}, {}
    for k in pairs(t) do a[#a + 1] = tostring(k) end
    for k in next, t do b[#b + 1] = tostring(k) t[k] = nil end
    local words = { "bb", "a", "cc", "d", "aa" }
    table.sort(words, function(x, y) return #x < #y end)
    print(table.concat(a, " "), table.concat(a) == table.concat(b), table.concat(words, " "))
    print({}, print, ("%s"):format({})))"),
            "-1 2.5 10 a m z true true a d bb cc aa\n{} function table");
  EXPECT_THAT(RunHandler("for _ in pairs({ [{}] = 1 }) do end"), HasSubstr("no repeatable order"));
}

TEST(Script, DrawsOnTheDungeonsOwnRandomness) {
  Sandbox first, second;
  const std::string draw = "print(math.random(1 << 60), math.random(5, 5), math.random() < 1)";
  const std::string drawn = RunHandler(first, draw);
  EXPECT_THAT(drawn, testing::EndsWith(" 5 true"));
  EXPECT_EQ(RunHandler(second, draw), drawn);
  EXPECT_NE(RunHandler(first, draw), drawn);
}

// Lists what the pattern and table functions give for many inputs.
constexpr const char* kLibraryTour = R"lua(
  local seed, lines = 7, {}
  local function any(list)
    seed = (seed * 1103515245 + 12345) % (1 << 31)
    return list[(seed >> 8) % #list + 1]
  end
  local function note(...)
    local results = table.pack(...)
    for i = 1, results.n do results[i] = tostring(results[i]) end
    lines[#lines + 1] = results[1] == "true" and table.concat(results, "|") or "error"
  end
  local atoms = { "a", "b", ".", "%a", "%d", "%S", "%W", "[ab]", "[^a]", "[a-c1]", "[]a]", "[%d-]", "%(", " " }
  local extras = { "", "", "", "()", "%b()", "%f[%w]", "%f[%W]", "(a?)%1" }
  local function part() return any(atoms) .. any({ "", "", "*", "+", "-", "?" }) end
  for _ = 1, 1500 do
    local pattern = any({ "", "", "^" }) .. any(extras) .. part()
      .. any({ part(), "(" .. part() .. ")", "((" .. part() .. ")" .. part() .. ")", "" }) .. any({ "", "", "$" })
    local subject, start = "", any({ 1, 1, 2, -2, 0, 9, -20 })
    for _ = 1, any({ 0, 3, 7 }) do subject = subject .. any({ "a", "a", "b", "1", " ", "(", ")", "]", "-" }) end
    lines[#lines + 1] = pattern .. " on " .. subject
    note(pcall(string.find, subject, pattern, start))
    note(pcall(string.find, subject, any({ "", "a", "a(", "-" }), start, true))
    note(pcall(string.match, subject, pattern, start))
    note(pcall(string.gsub, subject, pattern, any({ "<%0>", "%1%%", "%2", "", { a = 1 }, type }), any({ 9, 1 })))
    for a, b in subject:gmatch(pattern, start) do note(true, a, b) end
    local list = { table.unpack({ 3, 1, 2 }, 1, any({ 0, 1, 3 })) }
    note(pcall(table.insert, list, any({ 0, 1, 2, 4, 5 }), 9))
    note(pcall(table.remove, list, any({ 0, 1, 2, 4, 5 })))
    table.sort(list)
    note(true, table.concat(list, ","), table.remove(list))
  end
  return table.concat(lines, "\n")
)lua";

TEST(Script, GetsFromItsLibraryWhatLuasOwnGives) {
  struct : script::Vm::Host {
    uint64_t NextRandom(lua_State* /*lua*/) override { return 0; }
    void Print(const script::Line& /*line*/, std::string /*text*/) override {}
  } host;
  const auto tour = [](lua_State* lua) {
    EXPECT_EQ(luaL_dostring(lua, kLibraryTour), LUA_OK);
    return std::string(script::TextAt(lua, -1));
  };
  const std::unique_ptr<lua_State, void (*)(lua_State*)> stock(luaL_newstate(), lua_close);
  luaL_openlibs(stock.get());
  std::istringstream expected(tour(stock.get())), actual;
  script::Vm vm(host);
  ASSERT_FALSE(vm.Run({100'000'000, std::chrono::minutes(4)}, [&] { actual.str(tour(vm.lua())); }));

  int lines = 0;
  for (std::string ours, theirs, subject; std::getline(expected, theirs); ++lines) {
    std::getline(actual, ours);
    if (theirs.find(" on ") != theirs.npos) subject = theirs;
    ASSERT_EQ(ours, theirs) << subject;
  }
  EXPECT_GT(lines, 10'000);
}

}  // namespace
}  // namespace realmkeep
