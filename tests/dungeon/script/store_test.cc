#include <fmt/format.h>

#include "dungeon/save/blueprint.h"
#include "dungeon/save/commit.h"
#include "dungeon/save/swap_catalog.h"
#include "tests/dungeon/script/scripted.h"

namespace realmkeep {
namespace {

using testing::HasSubstr;

// A Book runs the body of each letter as its topic names it: one of the functions in `uses`.
class StoreTest : public SandboxTest {
 protected:
  void Script(const std::string& uses, const std::string& fields = "pages = realm.store()") {
    AddScript(*this, "local Book = realm.property('Book', { " + fields + " })" + R"(
  local function show(entries)
    local lines = {}
    for _, entry in ipairs(entries) do lines[#lines + 1] = entry.key .. "=" .. tostring(entry.value) end
    print(table.concat(lines, " "))
  end
  function Book:show() show(self.pages:range()) end
  function Book:on_message(topic) self[topic](self) end )" +
                         uses);
  }

  // Returns its failures and what it printed.
  std::string Use(const std::string& topic) {
    Do([&] {
      if (core().Objects().empty()) Make({"Book"});
      core().Objects().front().Send(Letter{.topic = topic});
    });
    Names lines = Take(*this, Output::kFailure);
    std::ranges::copy(Take(*this, Output::kPrint), std::back_inserter(lines));
    return fmt::to_string(fmt::join(lines, "\n"));
  }
};

TEST_F(StoreTest, EntriesGoByKeyWithNumbersFirst) {
  Script(R"(function Book:go()
  for _, key in ipairs { "b", 10, "a", -3, 2.5, 2.0, math.maxinteger, math.maxinteger - 1, "" } do
    self.pages:set(key, true)
  end
  self:show()
  show(self.pages:range(2, 2))
  show(self.pages:range("aa"))
  print(self.pages:count(), self.pages:get(2), self.pages:get("2"))
end)");
  EXPECT_EQ(Use("go"),
            "-3=true 2=true 2.5=true 10=true 9223372036854775806=true 9223372036854775807=true "
            "=true a=true b=true\n2=true 2.5=true\nb=true\n9 true nil");
}

TEST_F(StoreTest, TopFollowsEveryWriteAndEveryUndo) {
  Script(R"(function Book:go()
  self.pages = { ann = 5, bob = 9, cy = 5, dee = "none" }
  show(self.pages:top(2))
  self.pages:set("cy", 9.5)
  self.pages:set("bob", nil)
  realm.try(function() self.pages:set("ann", 99) error("no") end)
  show(self.pages:top())
end)");
  EXPECT_EQ(Use("go"), "bob=9 ann=5\ncy=9.5 ann=5");
}

TEST_F(StoreTest, FailedHandlerLeavesItAsItWas) {
  Script(R"(function Book:fill() self.pages = { a = 1, b = 2 } end
  function Book:spoil()
    self.pages:set("a", nil) self.pages:set("c", 3) self.pages = { d = 4 } self.object:remove("Book")
    error("no")
  end)");
  Use("fill");
  EXPECT_THAT(Use("spoil"), HasSubstr("was undone"));
  Restart();
  EXPECT_EQ(Use("show"), "a=1 b=2");
}

TEST_F(StoreTest, CommitHoldsOnlyTheEntriesThatChanged) {
  Script(R"(function Book:fill() for i = 1, 5000 do self.pages:set(i, i) end end
  function Book:edit() self.pages:set(7, "seven") self.pages:set(8, nil) end
  function Book:look() show(self.pages:range(6, 3)) print(self.pages:count()) end)");
  Use("fill");
  Restart();
  Use("edit");
  proto::Commit commit;
  CutCommit(core(), realm_time(), /*with_bounds=*/false, commit);
  EXPECT_LT(commit.ByteSizeLong(), 150);
  Use("edit");
  Restart();
  EXPECT_EQ(Use("look"), "6=6 7=seven 9=9\n4999");
}

TEST_F(StoreTest, EntriesTravelAndNoneComesBackFromAnEarlierStay) {
  Script(R"(function Book:fill() self.pages = { a = 1, b = 2 } end
  function Book:trim() self.pages:set("a", nil) end
  function Book:leave() self.object:transfer("away", { 0, 0 }) end)");
  Use("fill");
  Commit();
  Use("trim");
  Use("leave");
  Do([&] { EXPECT_OK(core().travel.Arrive(sent.back()).status()); });
  Restart();
  EXPECT_EQ(Use("show"), "b=2");
}

TEST_F(StoreTest, EntriesOutlastAReloadAndGoWithTheirProperty) {
  Script(R"(function Book:fill() self.pages:set(self.object, { 1 }) end
  function Book:look() print(self.pages:count(), (self.pages:get(self.object.id) or {})[1]) end
  function Book:renew() self.object:remove("Book") self.object:add("Book") end)");
  Use("fill");
  SwapCatalog(core(), core().catalog);
  EXPECT_EQ(Use("look"), "1 1");
  Commit();
  Use("renew");
  Restart();
  EXPECT_EQ(Use("look"), "0 nil");
}

TEST_F(StoreTest, TableFieldBecomesAStoreThatCanThenBeRenamed) {
  Script("function Book:fill() self.old = { a = 1 } end", "old = {}");
  Use("fill");
  Script("function Book:more() self.old:set('b', 2) end", "old = realm.store()");
  Restart();
  Use("more");
  Script("Book.migrate = { old = 'pages' }");
  Restart();
  EXPECT_EQ(Use("show"), "a=1 b=2");
}

TEST_F(StoreTest, MisuseIsExplained) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"self.pages.ann = 1", "written with :set"},
      {"print(self.pages.ann)", "a store has no \"ann\""},
      {"print(self.pages[1])", "read with :get"},
      {"self.pages:set({}, 1)", "a number, a string, or an object"},
      {"self.pages:get(0/0)", "a number, a string, or an object"},
      {"self.pages:set('a')", "bad argument #2 to 'set'"},
      {"self.pages:set(('k'):rep(257), 1)", "256 bytes"},
      {"self.pages:set(1, self.pages)", "a store cannot be saved"},
      {"self.pages = 3", "takes a table of entries"},
      {"self.pages:range(1, -1)", "from 0"}};
  std::string uses;
  for (size_t i = 0; i < cases.size(); ++i)
    uses += fmt::format(" function Book:case{}() {} end", i, cases[i].first);
  Script(uses);
  for (size_t i = 0; i < cases.size(); ++i)
    EXPECT_THAT(Use(fmt::format("case{}", i)), HasSubstr(cases[i].second));
}

}  // namespace

}  // namespace realmkeep
