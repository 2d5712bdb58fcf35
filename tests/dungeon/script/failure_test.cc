// What a failure tells of itself, and what a budget may not depend on.

#include "dungeon/border/umpire.h"
#include "tests/dungeon/script/scripted.h"

namespace realmkeep {
namespace {

using testing::HasSubstr;

// Of the first failure, with ID for every id.
std::string DetailOf(const std::string& script) {
  Sandbox sandbox;
  AddScript(sandbox, script);
  std::string id;
  sandbox.Do([&] { id = sandbox.Make({"P"}).id().ToString(); });
  const auto failure = std::ranges::find(sandbox.outputs, Output::kFailure, &Output::kind);
  std::string detail = failure != sandbox.outputs.end() ? failure->detail : "no failure";
  for (size_t at; (at = detail.find(id)) != std::string::npos;) detail.replace(at, id.size(), "ID");
  return detail;
}

TEST(Traceback, GoesThroughNestedHandlersWithTheirArgumentsAndWhatWasPrinted) {
  EXPECT_EQ(DetailOf(R"(local P = realm.property("P") realm.event("ring")
      local function size(t) return #t.items end
      function P:on_ring(count, options) print("rung", options, "one\ntwo")
        count = size(nil) end
      function P:on_added() print("not of the handler that fails")
        self.object:raise("ring", 3, { loud = true }) end)"),
            "at scripts/a.lua:2 in size\n"
            "at scripts/a.lua:4 in P:on_ring(3, { loud = true }) of object ID\n"
            "at scripts/a.lua:6 in P:on_added() of object ID\n"
            "scripts/a.lua:3 printed: rung { loud = true } one\n  two\n");
}

TEST(Traceback, NamesTheHandlerAfterATailCallAnOverrunOrAnOverflow) {
  const std::string head = "local P = realm.property('P')\n";
  EXPECT_EQ(
      DetailOf(head + "local function f() error('x') end\nfunction P:on_added() return f() end"),
      "at scripts/a.lua:2 in the function of line 2\nin P:on_added() of object ID\n");
  EXPECT_EQ(DetailOf(head + "function P:on_added() while true do end end"),
            "at scripts/a.lua:2 in P:on_added() of object ID\n");
  const std::string deep =
      DetailOf(head + "local function f() return 1 + f() end function P:on_added() f() end");
  EXPECT_THAT(deep, testing::EndsWith("in f\n...\nin P:on_added() of object ID\n"));
  EXPECT_LT(deep.size(), 1000);
}

TEST(Traceback, KeepsTheLastPrints) {
  const std::string detail = DetailOf(
      "local P = realm.property('P') function P:on_added() for i = 1, 50 do print(i) end error() "
      "end");
  EXPECT_THAT(detail, HasSubstr("40 earlier prints are left out\nscripts/a.lua:1 printed: 41\n"));
}

TEST(Print, ShowsTablesWithinBounds) {
  EXPECT_EQ(RunHandler(R"(print({ 1, "a\n", { x = false }, [5] = 0.5, ["a b"] = print }, {}))"),
            R"({ 1, "a\n", { x = false }, [5] = 0.5, ["a b"] = function } {})");
  EXPECT_EQ(RunHandler("local t = {} t.me = t print(t, FROZEN)", "FROZEN = { a = 1 }"),
            "{ me = {...} } { a = 1 }");
  EXPECT_EQ(RunHandler("print(setmetatable({}, { __tostring = function() return 'own' end }))"),
            "own");
  const std::string wide =
      RunHandler("local t = {} for i = 1, 40 do t = { t, t, t, t, t, t, t, t } end print(t)");
  EXPECT_THAT(wide, HasSubstr(", ... }"));
  EXPECT_LT(wide.size(), 3000);
  EXPECT_THAT(RunHandler("error { code = 3 }"), HasSubstr("a table as an error: { code = 3 }"));
}

TEST(Steps, DoNotDependOnWhatEarlierHandlersHaveLeft) {
  Sandbox sandbox;
  AddScript(sandbox, R"(local P = realm.property("P")
      local function dive(n) return n > 0 and 1 + dive(n - 1) or 0 end
      function P:on_message(topic) for i = 1, tonumber(topic) do local _ = { "word " .. i } end dive(150) end)");
  GameObject object;
  sandbox.Do([&] { object = sandbox.Make({"P"}); });
  const auto steps_of = [&](const char* rounds) {
    const uint64_t before = sandbox.core().script_steps;
    sandbox.Do([&] { object.Send(Letter{.topic = rounds}); });
    return sandbox.core().script_steps - before;
  };
  // Or a slow moment would count as steps.
  struct Untimed final : Umpire {
    std::optional<Timing> BeginCall() override { return Timing(); }
    void EndCall(const Timing& /*timing*/) override {}
    bool JudgeRoom(bool has_room) override { return has_room; }
  } untimed;
  sandbox.core().umpire = &untimed;
  const uint64_t first = steps_of("500");
  for (const char* earlier : {"1", "13", "29", "700"}) {
    steps_of(earlier);
    EXPECT_EQ(steps_of("500"), first) << earlier;
  }
}

}  // namespace
}  // namespace realmkeep
