// Script properties in a dungeon: their fields, events and undo.

#include "dungeon/script/engine.h"

#include "tests/dungeon/script/scripted.h"

namespace realmkeep {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

class ScriptTest : public SandboxTest {
 protected:
  void TearDown() override { EXPECT_THAT(Failures(), IsEmpty()); }

  Names Printed() { return Take(*this, Output::kPrint); }
  Names Failures() { return Take(*this, Output::kFailure); }

  // Sends a letter to every object, each as an activation.
  void Poke(const std::string& topic) {
    std::vector<GameObject> all;
    Do([&] { all = core().Objects(); });
    for (const GameObject object : all) Do([&] { object.Send(Letter{.topic = topic}); });
  }
};

std::vector<std::string> MistakesOf(const std::vector<script::Source>& sources) {
  std::vector<std::string> lines;
  for (const auto& [file, line, message, warning] :
       script::Compile(sources, StandardProperties()).mistakes) {
    lines.push_back(fmt::format("{}:{}: {}{}", file, line, warning ? "warning: " : "", message));
  }
  return lines;
}

TEST(Compiling, NamesEachMistakeByFileAndLine) {
  EXPECT_THAT(MistakesOf({{"scripts/a.lua", "\nx = = 1"}, {"scripts/b: c.lua", "if"}}),
              ElementsAre(StartsWith("scripts/a.lua:2: unexpected symbol"),
                          StartsWith("scripts/b: c.lua:1: ")));
  const std::string bell = "\nlocal B = realm.property('Bell', { rings = 0 }) ";
  for (const auto& [text, mistake] : std::vector<std::pair<std::string, std::string>>{
           {"\nwhile true do end", "time budget"},
           {"\nrealm.spawn('rat', { 0, 0 })", "only a handler can do this"},
           {"\nmath.random()", "only a handler can do this"},
           {"\nfor i = 0, 1024 do realm.event('e' .. i) end", "may declare 1024 events"},
           {"\nlocal\u00a0x", "non-breaking space"},
           {"\nrealm.property('bell')", "starts with a capital"},
           {"\nrealm.property('Name')", "Name is a native property"},
           {"\nrealm.property('A', { f = print })", "a function cannot be saved"},
           {"\nrealm.property('A', { 1 })", "each field needs a name"},
           {"\nrequire('a')", "while it is still loading"},
           {bell + "realm.property('Bell')", "already defined at scripts/a.lua:2"},
           {bell + "B.range = { on_moved = 65 }", "limit of 64 cells"},
           {bell + "B.range = { on_move = 1 }", "did you mean \"on_moved\""},
           {bell + "B.range = { on_timer = 1 }", "has no range"},
           {bell + "B.on_moved = 1", "must be a Lua function"},
           {bell + "function B:on_tmer() end",
            "warning: no event calls Bell:on_tmer; did you mean"},
           {bell + "function B:rings() end", "a field and a function"},
           {bell + "B.visibility = { rings = 'all' }", "\"everyone\""},
           {bell + "B.migrate = { rings = print }", "still a field"},
           {bell + "B.migrate = { peals = 'ring' }", "must be the name of a field"}}) {
    EXPECT_THAT(MistakesOf({{"scripts/a.lua", text}}),
                ElementsAre(AllOf(StartsWith("scripts/a.lua:2: "), HasSubstr(mistake))));
  }
}

TEST(Compiling, RunsARequiredScriptOnceAndNamesLongPathsWhole) {
  const std::string deep = "scripts/" + std::string(80, 'z') + ".lua";
  EXPECT_THAT(MistakesOf({{"scripts/a.lua", "assert(require('lib.dice').sides == 6)"},
                          {"scripts/lib/dice.lua", "realm.property('Dice') return { sides = 6 }"},
                          {deep, "\n\nerror('late')"}}),
              ElementsAre(deep + ":3: late"));
}

TEST(Interpreters, DungeonsTakeTurnsWithOneAndGetASecondOnlyWhileItIsInUse) {
  const script::Source source{"scripts/a.lua", R"(
    local Bell = realm.property("Bell", { rings = 0 })
    function Bell:on_added() self.rings = self.rings + 1 print(self.rings, realm.dungeon()) end)"};
  const script::Compiled compiled = script::Compile({&source, 1}, StandardProperties());
  Sandbox first(DungeonId{1}), second(DungeonId{2});
  // So that the two catalogs number the type differently.
  second.Define("Anvil");
  const auto ring = [&](Sandbox& sandbox) {
    sandbox.Make({"Bell"});
    return script::Engine::For(sandbox.core(), compiled.program).lua();
  };
  for (Sandbox* sandbox : {&first, &second}) sandbox->properties["Bell"] = compiled.properties[0];

  lua_State* shared = nullptr;
  first.Do([&] { shared = ring(first); });
  EXPECT_EQ(first.core().script_state, nullptr);
  second.Do([&] { EXPECT_EQ(ring(second), shared); });
  first.Do([&] {
    EXPECT_EQ(ring(first), shared);
    second.Do([&] { EXPECT_NE(ring(second), shared); });
  });
  for (Sandbox* sandbox : {&first, &second})
    EXPECT_THAT(Take(*sandbox, Output::kPrint), ElementsAre("1 home", "1 home"));
}

TEST_F(ScriptTest, AFieldWithALongNameIsReadAndWrittenLikeAnyOther) {
  const std::string name(50, 'n');
  AddScript(*this, fmt::format(R"(
    local Long = realm.property("Long", {{ {0} = 1 }})
    function Long:on_added()
      self.{0} = self[("n"):rep(50)] + 1
      print(self.{0}, (pcall(function() return self.{0}x end)))
    end)",
                               name));
  Do([&] { Make({"Long"}); });
  EXPECT_THAT(Printed(), ElementsAre("2 false"));
}

TEST_F(ScriptTest, FieldsThatChangeSizeAreUndoneInEveryCallOfAHandler) {
  AddScript(*this, R"(
    local Tally = realm.property("Tally", { n = 0, seen = {} })
    function Tally:on_moved()
      local before = self.n
      realm.try(function() self.n = self.n + 1000; self.n = "many"; self.n = 7; error("no") end)
      assert(self.n == before)
      self.n = self.n + 40
      if self.n == 120 and not self.seen[3] then self.seen[3] = true return end
      self.seen[#self.seen + 1] = self.n
      print(self.n, self.seen[1], self.seen[3])
      if self.n > 150 then self.seen[1] = print end
    end)");
  GameObject tally;
  Do([&] { tally = Make({"Tally"}); });
  for (int x = 1; x <= 5; ++x) Do([&] { tally.Move(At(x)); });
  EXPECT_THAT(Printed(), ElementsAre("40 40 nil", "80 40 nil"));
  const Names failures = Failures();
  EXPECT_THAT(failures,
              AllOf(testing::SizeIs(2), testing::Each(HasSubstr("Tally.seen: a function"))));
  const std::string state = Snapshot();
  Restart();
  EXPECT_EQ(Snapshot(), state);
}

TEST_F(ScriptTest, AHandlerGetsAllTheArgumentsThatItTakes) {
  AddScript(*this, R"(
    local A, B, C = realm.property("A"), realm.property("B"), realm.property("C")
    function A:on_moved(...) print(select("#", ...)) end
    function B:on_moved(mover, from) print(from) end
    function C:on_moved(mover, from, to, cause) print(to, cause) end)");
  Do([&] { Make({"A", "B", "C"}).Move(At(1)); });
  EXPECT_THAT(Printed(), ElementsAre("5", "0,0,0", "1,0,0 rule"));
}

TEST_F(ScriptTest, FieldsOfEveryKindSurviveARestartAndAJourney) {
  AddScript(*this, R"(
    local Pack = realm.property("Pack", { n = 0, text = "", log = { "first" }, friend = false, any = 1 })
    function Pack:on_added()
      self.n, self.text, self.any = math.mininteger, "\xff\0é", nil
      self.friend = realm.spawn("", { 1, 0 })
      table.insert(self.log, { depth = { 2.5, false }, [self.friend] = realm.place(-60000000, 7, 3) })
    end
    function Pack:on_message(topic)
      if topic == "go" then self.object:transfer("away", { 0, 0 }) self.log[1] = "left" return end
      local entry = self.log[2]
      print(self.n, #self.text, self.any, self.log[1], entry.depth[1], entry.depth[2], entry[self.friend],
            self.friend.exists)
    end)");
  Do([&] { Make({"Pack"}); });
  Restart();
  Poke("show");
  EXPECT_THAT(Printed(),
              ElementsAre("-9223372036854775808 4 nil first 2.5 false -60000000,7,3 true"));

  Poke("go");
  Do([&] {
    core().Objects().at(0).Remove();
    EXPECT_OK(core().travel.Arrive(sent.at(0)).status());
  });
  Poke("show");
  EXPECT_THAT(Printed(),
              ElementsAre("-9223372036854775808 4 nil left 2.5 false -60000000,7,3 false"));
}

TEST_F(ScriptTest, ReadingATableWritesNothing) {
  AddScript(*this, R"(
    local Shop = realm.property("Shop", { prices = { bread = 2, { 1 } } })
    function Shop:on_message() print(self.prices.bread) end)");
  Do([&] { Make({"Shop"}); });
  Commit();
  Poke("");
  EXPECT_THAT(Printed(), ElementsAre("2"));
  EXPECT_FALSE(core().funnel.dirty());
}

TEST(ScriptFields, RefuseWhatCannotBeSaved) {
  for (const auto& [write, mistake] : std::vector<std::pair<std::string, std::string>>{
           {"self.n = print", "a function cannot be saved"},
           {"self.t.f = print", "Probe.t: a function cannot be saved"},
           {"self.t.t = self.t", "cannot contain itself"},
           {"self.n = self", "its .object can"},
           {"self.n = ('x'):rep(300000)", "262144 bytes"},
           {"local t = {} for i = 1, 30 do t = { t, t } end self.t = t", "262144 bytes"},
           {"self.m = 1", "Probe has no field \"m\""},
           {"print(self.objet)", "Probe has no \"objet\""},
           {"self.object.move({ 0, 0 })", "called with a colon"},
           {"self.object:add('Wander').every_ms = 0", "at least 1"},
           {"self.object:add('Wander', { every_ms = 1.5 })", "a whole number"},
           {"self.object:add('Wandr')", "did you mean \"Wander\""},
           {"self.object:remove(nil)", "string expected"},
           {"self.object:send(self.object, 'kit.party')", "the kit's own"},
           {"for i = 1, 300 do self:after(1, i) end", "at most 256 timers"}}) {
    EXPECT_THAT(RunHandler(write), AllOf(StartsWith("scripts/a.lua:1: "), HasSubstr(mistake)));
  }
}

TEST_F(ScriptTest, FieldsGrowOnlyUpToTheDungeonsLimit) {
  AddScript(*this, R"(
    local Hoard = realm.property("Hoard", { text = "" })
    function Hoard:on_message(topic) self.text = topic:rep(250000) end)");
  constexpr size_t kFit = limits::kMaxScriptStateBytes / 250'008;
  Do([&] {
    for (size_t i = 0; i < kFit + 3; ++i) Make({"Hoard"});
  });
  Poke("x");
  EXPECT_THAT(Failures(), AllOf(testing::SizeIs(3), testing::Each(HasSubstr("limit of 128 MiB"))));
  Poke("");
  now += std::chrono::seconds(1);
  Do([&] { core().Objects().back().Send(Letter{.topic = "x"}); });
}

TEST(ScriptFields, OfNativePropertiesReadAndWrite) {
  EXPECT_EQ(RunHandler(R"(
    local portal = self.object:add("Portal", { at = realm.place(3, 4) })
    portal.at[3], portal.dungeon = 5, "caves"
    self.object:add("Name").text = self.object
    print(portal.dungeon, table.concat(portal.at, " "), self.object:get("Name").text == self.object.id)
    self.object:remove("Name")
    print(self.object:get("Name"), self.object:get("NeverHeardOf")))"),
            "caves 3 4 5 true\nnil nil");
}

TEST_F(ScriptTest, NestedHandlersShareATableAndFailAlone) {
  EXPECT_THAT(RunHandler(*this, R"(
    local book = self.object:add("Book")
    local lines = book.lines
    lines[#lines + 1] = "outer"
    self.object:raise("write", "kept")
    self.object:raise("write", "failed")
    self.object:place():blocker()
    lines[#lines + 1] = "last"
    self:after(1))",
                         R"(
    realm.event("write")
    local Book = realm.property("Book", { lines = {} })
    function Book:on_write(line) table.insert(self.lines, line) assert(line == "kept") end
    function Book:on_blocks() table.insert(self.lines, "asked") end
    function Book:on_message() print(table.concat(self.lines, " ")) end)"),
              HasSubstr("a.lua:4: assertion failed! (Book:on_write of object"));
  Poke("");
  EXPECT_THAT(Printed(), ElementsAre("outer kept last"));
}

TEST_F(ScriptTest, HearsAndCancelsMovesWithinItsRange) {
  AddScript(*this, R"(
    local Bell = realm.property("Bell")
    Bell.range = { on_moved = 2 }
    function Bell:on_moving(mover, from, to) return to == self.object:place() and mover:get("Opaque") end
    function Bell:on_moved(mover, from, to, cause, actor) print(from, to, cause, actor == mover) end)");
  Do([&] {
    const GameObject bell = Make({"Bell"}), thief = Make({"Opaque"}, At(4));
    EXPECT_TRUE(thief.Move(At(3)));
    EXPECT_TRUE(thief.Move(At(2), Cause::kAdmin, thief));
    const MoveResult barred = thief.Move(kOrigin);
    EXPECT_EQ(barred.veto().property, "Bell");
    EXPECT_EQ(barred.veto().object, bell);
  });
  EXPECT_THAT(Printed(), ElementsAre("3,0,0 2,0,0 admin true"));
}

TEST_F(ScriptTest, TimersKeepTheirPhaseThroughFailuresAndRestarts) {
  AddScript(*this, R"(
    local Bell = realm.property("Bell", { rings = 0 })
    function Bell:on_added()
      self:every(100, "ring") self:after(150, "never") self:cancel("never")
      self:after(1000, "ripe", { downtime = true })
    end
    function Bell:on_timer(name)
      self.rings = self.rings + 1
      assert(realm.now() % 1000 ~= 200)
      print(name, self.rings, realm.now() % 1000)
    end)");
  Do([&] { Make({"Bell"}); });
  RunFor(Milliseconds(350));
  Restart(Milliseconds(1000));
  RunFor(Milliseconds(50));
  EXPECT_THAT(Printed(), ElementsAre("ring 1 100", "ring 2 300", "ripe 3 350", "ring 4 400"));
  EXPECT_THAT(Failures(), ElementsAre(StartsWith("scripts/a.lua:9: ")));
}

TEST_F(ScriptTest, LettersCarryValuesAndPlainText) {
  AddScript(*this, R"(
    local Pen = realm.property("Pen")
    function Pen:on_added()
      self.object:send(self.object.id, "table", { who = self.object, n = 2 })
      self.object:send(self.object, "text", "hello")
      self.object:send(self.object, "nothing")
      realm.emit("wrote", { to = { 1, 2 }, ok = true })
    end
    function Pen:on_message(topic, value, sender)
      print(topic, topic == "table" and value.who == self.object and value.n or value, sender == self.object.id)
    end)");
  GameObject pen;
  Do([&] { pen = Make({"Pen"}); });
  ASSERT_EQ(posted.size(), 3);
  EXPECT_EQ(posted[1].body, "hello");
  for (const Mail& mail : posted) Do([&] { pen.Send(Letter{mail.sender, mail.topic, mail.body}); });
  Poke("kit.party");
  EXPECT_THAT(Printed(), ElementsAre("table 2 true", "text hello true", "nothing nil true"));
  EXPECT_THAT(Take(*this, Output::kEmit), ElementsAre(R"({"ok":true,"to":[1,2]})"));
}

TEST(ScriptQueries, FindWhatIsNearTheNearestFirst) {
  EXPECT_EQ(RunHandler(R"(
    local here = self.object:place()
    local far, close = realm.spawn("", here:offset(2, -2)), realm.spawn("", { 0, 1 })
    far:add("Obstacle") far:add("Marker", { name = "gate" })
    local coin = realm.spawn("", close)
    local near = here:near(2)
    print(#near, near[2] == close, near[3] == far, #here:near(1), here:near(9, "Obstacle")[1] == far)
    print(far:cell():blocker() == far, here:blocker(), realm.landmark("gate"), here:distance(far))
    print(coin:parent() == close, coin:place().holder == close, coin:cell(), close:holds(coin), #close:children())
    local moved, why, property, object = coin:move(far:cell())
    print(moved, why:match("cancelled by %a+"), property, object == far, realm.dungeon()))"),
            "3 true true 2 true\ntrue nil 2,-2,0 2\ntrue true 0,1,0 true 1\n"
            "false cancelled by Obstacle Obstacle true home");
}

TEST(ScriptQueries, KnowAnObjectThatWasJustRemoved) {
  EXPECT_EQ(RunHandler(R"(
    local coin = realm.spawn("", self.object)
    self.n = coin
    coin:remove()
    print(coin.exists, self.n == coin, realm.find(coin.id), coin:place(), #realm.objects(), coin:move({ 1, 1 })))"),
            "false true nil nil 1 false the object is gone");
}

TEST_F(ScriptTest, AFailureUndoesAllThatTheHandlerAndThoseInsideItDid) {
  AddScript(*this, R"(
    realm.event("pay")
    local Purse = realm.property("Purse", { gold = 10, log = {} })
    function Purse:on_pay(amount) self.gold = self.gold - amount self.log[1] = amount end
    function Purse:on_message()
      local me = self.object
      local sword, junk = me:children()[1], me:children()[2]
      me:raise("pay", 3)
      assert(sword:move({ 5, 5 })) junk:remove() realm.spawn("", me) me:add("Opaque") me:remove("Portable")
      self:every(5) me:send(sword, "hello") realm.broadcast("news") math.random()
      assert(me:transfer("away", "gate")) assert(me:create_dungeon("lair", "cave"))
      me:tell("Sold.") realm.emit("sale") print("sold")
      error("out of stock")
    end)");
  Do([&] {
    const GameObject trader = Make({"Purse", "Portable"});
    for (int i = 0; i < 2; ++i) Make({}, Place::Inside(trader));
  });
  const std::string before = Snapshot();
  Poke("");
  EXPECT_EQ(Snapshot(), before);
  EXPECT_THAT(Failures(),
              ElementsAre(StartsWith("scripts/a.lua:13: out of stock (Purse:on_message of ")));
  EXPECT_TRUE(sent.empty() && posted.empty() && requests.empty() && outputs.empty());
}

TEST(Trying, UndoesWhatFailsAndNothingBeforeIt) {
  EXPECT_EQ(RunHandler(R"(
    local list = self.t
    list[1] = "before"
    print(realm.try(function(word)
      list[2], self.n = word, 5
      realm.spawn("", self.object)
      print("undone")
      assert(false, "no room")
    end, "during"))
    print(table.concat(list), list == self.t, self.n, #self.object:children())
    print(realm.try(function() list[2] = "+kept" return 7 end))
    print(table.concat(self.t)))"),
            "false no room scripts/a.lua:8\nbefore true 0 0\ntrue 7\nbefore+kept");
  EXPECT_THAT(RunHandler("while true do realm.try(function() while true do end end) end"),
              HasSubstr("time budget"));
}

TEST_F(ScriptTest, TablesHeldAcrossAFailedTryAreStillTheField) {
  EXPECT_EQ(RunHandler(*this, R"(
    local book = self.object:add("Book")
    local whole = book.t
    local part = whole.part
    realm.try(function() whole.part = nil book.t = { other = 1 } error() end)
    whole.a, part.b = 1, 2)",
                       R"(
    local Book = realm.property("Book", { t = { part = {} } })
    function Book:on_message() print(self.t.a, self.t.part.b, self.t.other) end)"),
            "");
  Poke("");
  EXPECT_THAT(Printed(), ElementsAre("1 2 nil"));
}

TEST(ScriptKit, VerbsAndTablesDoNotOverwriteEachOther) {
  Sandbox sandbox;
  sandbox.prototypes["arrow"] = {{"Stack", "count: 4"}};
  EXPECT_EQ(RunHandler(sandbox, R"(
    local me = self.object
    local base = me:add("Attributes").base
    base.luck = 1
    assert(me:set_attribute("attack", 9))
    base.speed = 2
    print(me:attribute("luck"), me:attribute("attack"), me:attribute("speed"))
    local arrows = realm.spawn("arrow", me)
    local notes = arrows:add("Notes")
    notes.t.a = 1
    local part = arrows:split(1)
    notes.t.a = 2
    print(part:get("Notes").t.a, (part:merge(arrows)))
    arrows:remove("Notes")
    print(arrows:add("Notes").t.a))",
                       "realm.property('Notes', { t = {} })"),
            "1 9 2\n1 false\nnil");
}

TEST(ScriptKit, AnAnswerIsToldAfterItsQuestion) {
  Sandbox sandbox;
  RunHandler(
      sandbox,
      "realm.spawn('', { 0, 0 }):add('Echo') self.object:add('Listener') self.object:say('hi')",
      "local E = realm.property('Echo') function E:on_said(who) if who ~= self.object then "
      "self.object:say('ho') end end");
  EXPECT_THAT(Take(sandbox, Output::kTell),
              ElementsAre("You say: hi", testing::EndsWith("says: ho")));
}

TEST_F(ScriptTest, AnEndlessHandlerLeavesItsCallerEnoughToGoOn) {
  EXPECT_THAT(
      RunHandler(*this, "self.object:add('Loop') for i = 1, 1000 do end print('went on')",
                 "local L = realm.property('Loop') function L:on_added() while true do end end"),
      AllOf(HasSubstr("Loop:on_added"), testing::EndsWith("\nwent on")));
}

// Those on the first row loop for ever, and the others work for a while.
constexpr const char* kWorker = R"(
  local Worker = realm.property("Worker")
  function Worker:on_message()
    for _ = 1, self.object:cell().y == 0 and math.maxinteger or 100000 do end
    print("done")
  end)";

TEST_F(ScriptTest, AnObjectThatOverranIsKeptShortAndNoOtherSuffers) {
  AddScript(*this, kWorker);
  Do([&] {
    for (int y = 0; y < 2; ++y) Make({"Worker"}, At(0, y));
  });
  for (int i = 0; i < 3; ++i) Poke("");
  const auto is_short = HasSubstr("short because it overran a moment ago");
  EXPECT_THAT(Failures(), ElementsAre(testing::Not(is_short), is_short, is_short));
  EXPECT_THAT(Printed(), testing::SizeIs(3));
  now += Milliseconds(limits::kScriptProbationMs);
  Poke("");
  EXPECT_THAT(Failures(), ElementsAre(testing::Not(is_short)));
}

TEST_F(ScriptTest, AHandlerThatOverrunsEverywhereIsKeptShortForAWhileOnly) {
  AddScript(*this, kWorker);
  Do([&] {
    for (int i = 0; i < 50; ++i) Make({"Worker"});
    Make({"Worker"}, At(0, 1));
  });
  Poke("");
  EXPECT_THAT(Failures(), testing::Contains(HasSubstr("overran for other objects")).Times(43));
  Do([&] {
    for (const GameObject object : core().ObjectsAt(kOrigin)) object.Remove();
  });
  for (int i = 0; i < 2; ++i) {
    now += Milliseconds(limits::kScriptProbationMs / 2);
    Poke("");
  }
  EXPECT_THAT(Failures(), testing::SizeIs(1));
  EXPECT_THAT(Printed(), ElementsAre("done"));
}

TEST_F(ScriptTest, ManySlowHandlersShareTheTimeOfOneEvent) {
  AddScript(*this, R"(
    local Slow = realm.property("Slow")
    function Slow:on_moved() for _ = 1, 1000000 do end print("slow") end
    local Tiny = realm.property("Tiny")
    function Tiny:on_moved() print("tiny") end)");
  GameObject mover;
  Do([&] {
    for (int i = 0; i < 200; ++i) Make({"Slow", "Tiny"});
    mover = Make();
  });
  for (int move = 0; move < 2; ++move) {
    Do([&] { mover.Move(kOrigin); });
    EXPECT_THAT(Printed(),
                AllOf(testing::Contains("slow").Times(AllOf(testing::Gt(0), testing::Le(50))),
                      testing::Contains("tiny").Times(200)));
    EXPECT_THAT(Failures(), testing::Each(HasSubstr("used up the time of this event")));
  }
}

TEST_F(ScriptTest, HandlersThatCallEachOtherEndAtTheNestingLimit) {
  EXPECT_EQ(
      RunHandler(*this,
                 "self.object:add('Echo').object:raise('echo') print(self.object:get('Echo').n)",
                 "realm.event('echo') local E = realm.property('Echo', { n = 0 }) "
                 "function E:on_echo() self.n = self.n + 1 self.object:raise('echo') end"),
      std::to_string(limits::kMaxEventNesting - 1));
}

TEST_F(ScriptTest, OldFieldsBecomeNewOnesOnceAndWhereverTheyTurnUp) {
  AddScript(*this, R"(
    local Purse = realm.property("Purse", { gold = 1, owner = "" })
    function Purse:on_message(topic)
      self.gold, self.owner = 3, "Ann"
      if self.object:cell().x == 1 then self.object:transfer("away", { 1, 0 }) end
    end)");
  Do([&] {
    for (int x = 0; x < 2; ++x) Make({"Purse"}, At(x));
  });
  Poke("");
  Do([&] { Make({"Purse"}, At(2)); });
  const std::string second = R"(
    local Purse = realm.property("Purse", { copper = 7, holder = "nobody" })
    function Purse:on_message() print(self.copper, self.holder) end
    Purse.migrate = { owner = "holder", gold = function(self, gold) self.copper = self.copper + )";

  AddScript(*this, second + "gold.oops end }");
  Restart();
  EXPECT_THAT(Failures(),
              ElementsAre(AllOf(StartsWith("scripts/a.lua:4: "), HasSubstr("Purse:migrate"))));

  AddScript(*this, second + "100 * gold end }");
  Restart();
  Restart();
  Do([&] { EXPECT_OK(core().travel.Arrive(sent.at(0)).status()); });
  Poke("");
  EXPECT_THAT(Printed(), ElementsAre("307 Ann", "7 nobody", "307 Ann"));
}

TEST_F(ScriptTest, AScriptTakesTheNameOfAKitPropertyAndNeitherLosesItsState) {
  const PropertyDefinition native = properties.at("Health");
  const std::string own = R"(
    local Health = realm.property("Health", { mood = "" })
    function Health:on_message(topic) print(self.mood) self.mood = topic end)";
  AddScript(*this, own);
  Do([&] { Make({"Health"}); });
  Poke("fine");
  properties["Health"] = native;
  Restart();
  Do([&] { EXPECT_FALSE(core().Objects().at(0).Get("Health")); });
  AddScript(*this, own);
  Restart();
  Poke("");
  EXPECT_THAT(Printed(), ElementsAre("", "fine"));
}

TEST(ScriptKit, VerbsAndEventsAreThoseOfNativeCode) {
  EXPECT_EQ(RunHandler(R"(
    local me, orc = self.object, realm.spawn("", { 1, 0 })
    orc:add("Health", { points = 5 }) orc:add("Ward")
    local stats = me:add("Attributes", { base = { attack = 1 } })
    print(stats.computed.attack, me:apply_effect("rage", 1000, "attack", 2), stats.computed.attack)
    print(orc:damage(9, nil, "fire") == true, me:strike(orc), orc:get("Health").points)
    print(me:can_see(orc), #me:path_to({ 2, 2 }), #me:cell():view(1), me:strike(orc), orc.exists))",
                       R"(
    local Ward = realm.property("Ward")
    function Ward:on_hurting(victim, amount, attacker, kind) return kind == "fire" end
    function Ward:on_died(victim, killer) print(victim == self.object, killer:get("Probe") ~= nil) end)"),
            "1 true 3\nfalse true 2\ntrue true\ntrue 4 9 true false");
}

TEST(ScriptKit, StacksThatDifferInAScriptsFieldStayApart) {
  Sandbox sandbox;
  sandbox.prototypes["arrow"] = {{"Stack", "count: 4"}};
  EXPECT_EQ(RunHandler(sandbox, R"(
    local plain, cursed = realm.spawn("arrow", self.object), realm.spawn("arrow", self.object)
    cursed:add("Curse", { power = 3 })
    local part = cursed:split(1)
    print(part:get("Curse").power, (part:merge(plain)), part:merge(cursed), self.object:count("arrow")))",
                       "realm.property('Curse', { power = 0 })"),
            "3 false true 8");
}

TEST(ScriptKit, AnOpaqueCellBlocksSight) {
  EXPECT_EQ(
      RunHandler("realm.place(1, 0):ground():add('Opaque') print(self.object:can_see({ 2, 0 }))"),
      "false");
}

TEST(Calendar, CountsDaysMoonsAndSeasonsFromAMorning) {
  const Calendar calendar{std::chrono::hours(24), 8, 2};
  const auto at = [&](int minutes) {
    const Date date = calendar.DateAt(std::chrono::minutes(minutes));
    return fmt::format("{} {} {}:{} {} {} {}", date.year, date.day, date.hour, date.minute,
                       date.season, date.moon, date.is_night());
  };
  EXPECT_EQ(at(0), "1 1 8:0 spring new false");
  EXPECT_EQ(at(16 * 60 - 1), "1 1 23:59 spring new true");
  EXPECT_EQ(at(4 * 24 * 60), "1 5 8:0 autumn full false");
  EXPECT_EQ(at(7 * 24 * 60 + 16 * 60), "2 9 0:0 spring new true");
}

}  // namespace
}  // namespace realmkeep
