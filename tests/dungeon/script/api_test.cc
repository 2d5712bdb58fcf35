#include "tests/dungeon/script/scripted.h"

namespace realmkeep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(SpawnOverrides, AreInPlaceBeforeTheObjectIsToldOfItsBirth) {
  Sandbox sandbox;
  sandbox.prototypes["crate"] = {{"Obstacle", ""}};
  EXPECT_EQ(
      RunHandler(
          sandbox,
          R"(local crate = realm.spawn("crate", { 1, 1 }, { Tag = { n = 5 }, Portable = true, Obstacle = false })
  print(crate:get("Portable") ~= nil, crate:get("Obstacle")))",
          "local Tag = realm.property('Tag', { n = 0 }) function Tag:on_added() print(self.n) end"),
      "5\ntrue nil");
}

TEST(SpawnOverrides, MistakesAreNamed) {
  EXPECT_THAT(RunHandler("realm.spawn('', { 0, 0 }, { Nmae = {} })"),
              HasSubstr("did you mean \"Name\""));
  EXPECT_THAT(RunHandler("realm.spawn('', { 0, 0 }, { Name = { txet = 'a' } })"),
              HasSubstr("did you mean \"text\""));
  EXPECT_THAT(RunHandler("realm.spawn('', { 0, 0 }, { Name = 'a' })"),
              HasSubstr("Name takes a table of fields"));
  EXPECT_THAT(RunHandler("realm.spawn('', { 0, 0 }, 5)"), HasSubstr("bad argument #3 to 'spawn'"));
}

TEST(WrongArgument, NamesItsFunctionHoweverThatWasCalled) {
  EXPECT_THAT(RunHandler("print(pcall(realm.spawn))"), HasSubstr("'realm.spawn'"));
  EXPECT_THAT(RunHandler("print(realm.try(self.object.move, self.object, 5))"),
              HasSubstr("'object.move'"));
}

TEST(Guard, CancelsByFailingOnlyIfItHasSaidSo) {
  for (const bool declares : {false, true}) {
    Sandbox sandbox;
    AddScript(sandbox, fmt::format(R"(local Gate = realm.property("Gate")
  Gate.failure_cancels = {{ on_moving = {} }}
  function Gate:on_moving() error("broken") end)",
                                   declares));
    sandbox.Do([&] {
      sandbox.Make({"Gate"}, At(1));
      EXPECT_EQ(sandbox.Make().Move(At(1)).veto().property, declares ? "Gate" : "");
    });
    EXPECT_THAT(Take(sandbox, Output::kFailure), ElementsAre(HasSubstr("broken")));
  }
}

TEST(Guard, MistakesInItsDeclarationAreNamed) {
  for (const auto& [written, mistake] : std::vector<std::pair<std::string, std::string>>{
           {"{ on_moved = true }", "on_moved cannot cancel"},
           {"{ on_movng = true }", "did you mean"},
           {"{ 'on_moving' }", "as keys"}}) {
    const script::Source source{"scripts/a.lua",
                                "realm.property('Gate').failure_cancels = " + written};
    EXPECT_THAT(script::Compile({&source, 1}, StandardProperties()).mistakes,
                ElementsAre(testing::Field(&script::Mistake::message, HasSubstr(mistake))));
  }
}

}  // namespace

}  // namespace realmkeep
