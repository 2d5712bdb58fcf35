#include "dungeon/command/schema.h"
#include "dungeon/ghost/field_filter.h"
#include "dungeon/ghost/replicator.h"
#include "dungeon/kit/health.h"
#include "tests/dungeon/command/command_test.h"

namespace realmkeep::command {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// `echo` makes a command that tells what it was given.
constexpr const char* kGame = R"lua(
  for _, name in ipairs { "Price", "Shop", "Mage" } do realm.property(name, { secret = 7 }) end
  local function echo(verb, options)
    realm.command(verb, options, function(player, ...)
      local given = table.pack(...)
      for i = 1, given.n do
        given[i] = type(given[i]) == "userdata" and given[i]:name() or tostring(given[i])
      end
      player:tell(verb .. "(" .. table.concat(given, ", ") .. ")")
    end)
  end
  echo("sell", { help = "sell a thing to a shop", label = "Sell", gesture = "drag", arguments = {
    { "carried", having = "Price" }, { "thing", having = "Shop", after = "to", name = "shop" } } })
  echo("buy", { arguments = {
    { "number", optional = true, most = 99 }, "word", { "thing", having = "Shop", after = "from" } } })
  echo("zap", { needs = "Mage", cooldown_ms = 1500, key = "1",
    arguments = { { "seen", having = "Health", range = 4, after = "at" } } })
  echo("greet", { arguments = { "player", { "text", optional = true } } })
  echo("bless", { arguments = { { "player", optional = true } }, while_dead = true })
  echo("smite", { role = "builder" })
)lua";

class DeclaredTest : public CommandTest {
 protected:
  DeclaredTest() {
    Script(kGame);
    prototypes["key"]["Price"] = prototypes["sword"]["Price"] = "";
    prototypes["trader"] = {{"Name", "text: 'old trader'"}, {"Shop", ""}};
    prototypes["rat"] = {{"Name", "text: 'rat'"}, {"Health", ""}};
    prototypes["bat"] = {{"Name", "text: 'bat'"}, {"Health", ""}};
    prototypes["hero"]["Mage"] = "";
  }
};

TEST_F(DeclaredTest, LinesAreReadAsPeopleTypeThem) {
  Arrange([&] {
    Spawn("trader", At(1));
    Give(hero_, "key");
    Give(hero_, "coin");
    SpawnPlayer("Bob", {0, 3});
  });
  for (const char* line :
       {"sell iron key to old trader", "SELL the  Key TO the trader", "sell keys",
        "sell an iron key trader", "sell to trader", "sell ir to", "sell"}) {
    EXPECT_EQ(Type(line), "sell(iron key, old trader)") << line;
  }
  EXPECT_EQ(Type("buy 5 arrows"), "buy(5, arrows, old trader)");
  EXPECT_EQ(Type("buy a key from the trader"), "buy(1, key, old trader)");
  EXPECT_EQ(Type("buy the key"), "buy(nil, key, old trader)");
  EXPECT_EQ(Type("greet bob Well  met, to you"), "greet(Bob, Well  met, to you)");
  EXPECT_EQ(Type("greet"), "greet(Bob, nil)");
  EXPECT_EQ(Type("bless"), "bless(nil)");
}

TEST_F(DeclaredTest, ALineThatDoesNotFitIsToldWhy) {
  Arrange([&] {
    Spawn("trader", At(2));
    Spawn("rat", At(1));
    for (const char* item : {"key", "sword", "coin"}) Give(hero_, item);
  });
  const std::pair<const char*, const char*> cases[] = {
      {"sell", "say which: the iron key or the sword"},
      {"sell gold ring to trader", "you carry no \"gold ring\""},
      {"sell coin", "you cannot do that with the coin"},
      {"sell key to rat", "you cannot do that with the rat"},
      {"sell key to trader", "the old trader is too far away"},
      {"sell key to the smith", "there is no \"the smith\" within reach"},
      {"sell key", "there is nothing to sell to"},
      {"buy 100 arrows", "the number must be from 1 to 99"},
      {"buy -5 arrows", "the number must be from 1 to 99"},
      {"buy 99999999999999999999 arrows", "the number must be from 1 to 99"},
      {"buy 5", "say it like this: buy [NUMBER] WORD from THING"},
      {"zap rat twice", "say it like this: zap at THING"},
      {"greet", "there is nobody else here"},
      {"greet rat", "you cannot do that with the rat"},
      {"bless bob", "you see nobody called \"bob\""},
  };
  for (const auto& [line, why] : cases) EXPECT_EQ(Type(line), fmt::format("no: {}", why)) << line;
}

TEST_F(DeclaredTest, ASpellWithNoTargetGoesAtTheNearestThatIsNoPlayer) {
  Arrange([&] {
    SpawnPlayer("Bob", {1, 0});
    Spawn("bat", At(0, 2));
    Spawn("rat", At(0, 3));
  });
  EXPECT_EQ(Type("zap"), "zap(bat)");
}

TEST_F(DeclaredTest, WhatIsPointedAtIsCheckedLikeWhatIsNamed) {
  GameObject key, trader, theirs, loose, far, hidden;
  Arrange([&] {
    key = Give(hero_, "key");
    trader = Spawn("trader", At(1));
    theirs = Give(SpawnPlayer("Bob", {0, 1}), "sword");
    loose = Spawn("sword");
    far = Spawn("rat", At(0, -5));
    Spawn("wall", At(-1));
    hidden = Spawn("rat", At(-2));
  });
  EXPECT_EQ(Type("sell", {.objects = {key, trader}}), "sell(iron key, old trader)");
  EXPECT_EQ(Type("sell to trader", {.objects = {key}}), "sell(iron key, old trader)");
  EXPECT_EQ(Type("buy 2 keys", {.objects = {trader}}), "buy(2, keys, old trader)");
  EXPECT_EQ(Type("sell", {.objects = {theirs}}), "no: that is out of reach");
  EXPECT_EQ(Type("sell", {.objects = {loose}}), "no: you are not carrying the sword");
  EXPECT_EQ(Type("sell", {.objects = {key, loose}}), "no: you cannot do that with the sword");
  EXPECT_EQ(Type("sell", {.objects = {GameObject()}}), "no: that is not here");
  EXPECT_EQ(Type("zap", {.objects = {far}}), "no: the rat is too far away");
  EXPECT_EQ(Type("zap", {.objects = {hidden}}), "no: that is out of reach");
  EXPECT_EQ(Type("zap", {.objects = {hero_}}), "no: you cannot do that with Ann");
}

TEST_F(DeclaredTest, ACooldownRunsFromASuccess) {
  Arrange([&] { Spawn("rat", At(2)); });
  EXPECT_EQ(Type("zap bat"), "no: you see no \"bat\"");
  EXPECT_EQ(Type("zap"), "zap(rat)");
  EXPECT_EQ(Type("zap"), "no: \"zap\" is ready in 2 seconds");
  RunFor(Milliseconds(1499));
  EXPECT_EQ(Type("zap"), "no: \"zap\" is ready in 1 second");
  RunFor(Milliseconds(1));
  EXPECT_EQ(Type("zap at the rat"), "zap(rat)");
}

TEST_F(DeclaredTest, RolesNeedsAndDeathDecideWhoMayGiveOne) {
  Arrange();
  EXPECT_EQ(Type("smite"), "no: there is no command \"smite\"; try \"help\"");
  EXPECT_EQ(Type("smite", {.role = Role::kAdmin}), "smite()");
  EXPECT_THAT(Type("help"), AllOf(HasSubstr("zap at THING"), Not(HasSubstr("smite"))));
  Do([&] { hero_.Get("Mage").Remove(); });
  EXPECT_EQ(Type("zap"), "no: you are not able to use \"zap\"");
  EXPECT_THAT(Type("help"), Not(HasSubstr("zap")));
  Do([&] { ASSERT_TRUE(kit::Damage(hero_, 99).ok()); });
  TakeTold();
  EXPECT_EQ(Type("sell"), "no: you are dead");
  EXPECT_EQ(Type("bless"), "bless(nil)");
}

TEST_F(DeclaredTest, PlayersFindThemByHelpByLookingAndByASlip) {
  Arrange([&] {
    Spawn("trader", At(1));
    Spawn("coin");
  });
  EXPECT_EQ(Type("help sell"), "  sell THING to SHOP          sell a thing to a shop");
  EXPECT_EQ(
      Type("help zap"),
      "  zap at THING\n  On the game page its key is 1.\n  It can be used once in 1.5 seconds.");
  EXPECT_EQ(Type("help wear"), "  equip, unequip THING        wear or wield it");
  EXPECT_EQ(Type("help nonsense"), Type("help"));
  EXPECT_EQ(
      Type("look trader"),
      "Old trader.|  sell THING to SHOP: sell a thing to a shop|  buy [NUMBER] WORD from THING");
  EXPECT_EQ(Type("look coin"), "Coin.");
  EXPECT_EQ(Type("sel"), "no: there is no command \"sel\"; did you mean \"sell\"?");
}

TEST_F(DeclaredTest, ClientsLearnThemAndSeeThePropertiesThatTheyNameButNoHiddenField) {
  Arrange();
  const Catalog& catalog = *core().catalog;
  protocol::Schema schema;
  DescribeCommands(catalog, schema);
  ASSERT_EQ(schema.commands_size(), 6);
  EXPECT_EQ(schema.commands(0).ShortDebugString(),
            R"(verb: "sell" label: "Sell" help: "sell a thing to a shop" role: "player" )"
            R"(arguments { kind: CARRIED having: "Price" } arguments { having: "Shop" } )"
            "gesture: DRAG");

  const ghost::FieldFilter filter(catalog);
  const PropertyType &shop = *catalog.types().Find("Shop"), &mage = *catalog.types().Find("Mage");
  EXPECT_TRUE(filter.Shows(shop, /*owned=*/false));
  EXPECT_TRUE(filter.Shows(mage, /*owned=*/true));
  EXPECT_FALSE(filter.Shows(mage, /*owned=*/false));
  EXPECT_EQ(filter.ShownFields(shop, /*owned=*/true), 0);
  EXPECT_EQ(filter.Describe().types().at(mage.number).name(), "Mage");
}

TEST_F(DeclaredTest, AGhostShowsThePropertyThatAnArgumentMustHave) {
  Arrange([&] { Spawn("trader", At(1)); });
  std::string sent;
  Do([&] {
    ghost::Replicator replicator(core());
    replicator.Add({hero_.id(), /*scene=*/1, kUsualSightCells});
    replicator.Flush([&](ObjectId, const std::string& bytes) {
      protocol::ServerMessage message;
      ASSERT_TRUE(message.ParseFromString(bytes));
      sent = message.packet().ShortDebugString();
    });
  });
  const uint32_t shop = core().catalog->types().Find("Shop")->number;
  EXPECT_THAT(sent, HasSubstr(fmt::format("{{ type: {} }}", shop)));
}

class DeclaredOutcomeTest : public CommandTest {
 protected:
  DeclaredOutcomeTest() {
    Script(
        R"(realm.command("try", { cooldown_ms = 9000, arguments = { "word" } }, function(player, how)
        realm.spawn("coin", player)
        player:tell("done")
        if how == "refuse" then return false, "not today" end
        if how == "mute" then return false end
        if how == "pay" then return player:spend("coin", 5) end
        if how == "fail" then error("oops") end
        while how == "hang" do end
      end)
      realm.command("relay", { arguments = { "text" } }, function(player, line)
        return player:command(line)
      end)
      realm.command("again", {}, function(player) return player:command("again") end)
      realm.command("take", { help = "grab" }, function(player) player:tell("grabbed") end)
      local Guard = realm.property("Guard")
      function Guard:on_command(player, verb)
        if verb == "dance" or verb == "say" then error("trips") end
        if verb == "take" or verb == "set" then player:tell("guarded") return true end
      end)");
    Arrange();
  }
};

TEST_F(DeclaredOutcomeTest, ARefusalLeavesNoTrace) {
  const std::string before = Snapshot();
  EXPECT_EQ(Type("try refuse"), "no: not today");
  EXPECT_EQ(Type("try mute"), "no: you cannot do that now");
  EXPECT_EQ(Type("try pay"), "no: that takes 5 coins, and you have 1");
  EXPECT_EQ(Snapshot(), before);
  EXPECT_EQ(Type("try well"), "done");
}

TEST_F(DeclaredOutcomeTest, AFailureIsUndoneLoggedAndOwnedUpTo) {
  const std::string before = Snapshot();
  Do([&] {
    EXPECT_EQ(MessageOf(Obey(hero_, {ReadCommand("try fail")})),
              "the command \"try\" failed; the fault is not yours");
  });
  ASSERT_EQ(outputs.size(), 1);
  EXPECT_EQ(outputs[0].kind, Output::kFailure);
  EXPECT_EQ(outputs[0].topic, "scripts/a.lua:7");
  EXPECT_THAT(TakeTold()[0], testing::StartsWith("oops (the command \"try\" of "));
  EXPECT_THAT(Type("try hang"), HasSubstr("no: the command \"try\" failed"));
  EXPECT_THAT(Type("again"), HasSubstr("no: the command \"again\" failed"));
  EXPECT_EQ(Snapshot(), before);
}

TEST_F(DeclaredOutcomeTest, AScriptCanGiveOne) {
  EXPECT_EQ(Type("relay try refuse"), "no: not today");
  EXPECT_EQ(Type("relay try well"), "done");
}

TEST_F(DeclaredOutcomeTest, HandlersComeFirstAndStandardCommandsLast) {
  EXPECT_EQ(Type("get"), "grabbed");
  EXPECT_THAT(Type("help"), AllOf(HasSubstr("grab"), Not(HasSubstr("pick something up"))));
  Do([&] { ASSERT_TRUE(hero_.Add("Guard").ok()); });
  EXPECT_EQ(Type("take"), "guarded");
  EXPECT_EQ(Type("set sail", {.role = Role::kBuilder}), "guarded");
}

TEST_F(DeclaredOutcomeTest, AVerbWhoseHandlerFailsIsNotCalledUnknown) {
  Do([&] { ASSERT_TRUE(hero_.Add("Guard").ok()); });
  EXPECT_THAT(Type("dance"), HasSubstr("|no: the command \"dance\" failed"));
  EXPECT_THAT(Type("say hi"), testing::EndsWith("|You say: hi"));
  EXPECT_THAT(Type("prance"), HasSubstr("there is no command"));
}

TEST(DeclarationTest, AMistakeIsNamedWithItsLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"'x', f", "write it as realm.command("},
      {"'Eat', {}, f", "one word, in lower case"},
      {"'who', {}, f", "the realm deals with this verb itself"},
      {"'12', {}, f", "the realm deals with this verb itself"},
      {"'get', {}, f", "another spelling of \"take\""},
      {"'old', {}, f", "already declared at scripts/a.lua:1"},
      {"'x', { key = '1' }, f", "the key \"1\" is already that of \"old\""},
      {"'x', { key = 'f1' }, f", "key must be one letter"},
      {"'x', { hlep = '' }, f", "no option \"hlep\"; did you mean \"help\"?"},
      {"'x', { 'word' }, f", "each option needs a name"},
      {"'x', { help = 'a\\nb' }, f", "one line of plain text"},
      {"'x', { role = 'wizard' }, f", "there are player, builder, admin"},
      {"'x', { needs = 'Latr' }, f", "no property \"Latr\"; did you mean \"Later\"?"},
      {"'x', { cooldown_ms = -1 }, f", "cooldown_ms must be from 0"},
      {"'x', { icon = 'fire' }, f", "icon must be one character"},
      {"'x', { gesture = 'drag', arguments = { 'thing' } }, f", "its first two arguments"},
      {"'x', { arguments = { 'word', 'thnig' } }, f", "argument 2: there is no kind \"thnig\""},
      {"'x', { arguments = { 'thing', having = 'Later' } }, f", "braces of its own"},
      {"'x', { arguments = { { 'thing', having = 'Helth' } } }, f", "did you mean \"Health\"?"},
      {"'x', { arguments = { { 'word', range = 3 } } }, f", "take a range"},
      {"'x', { arguments = { { 'number', most = 0 } } }, f", "least is 1"},
      {"'x', { arguments = { 'text', 'word' } }, f", "nothing can follow"},
  };
  for (const auto& [arguments, why] : cases) {
    const script::Source source{
        "scripts/a.lua",
        fmt::format(
            "local function f() end realm.command('old', {{ key = '1', needs = 'Later' }}, f)"
            "\nrealm.command({})\nrealm.property('Later')",
            arguments)};
    const auto mistakes = script::Compile({&source, 1}, StandardProperties()).mistakes;
    ASSERT_EQ(mistakes.size(), 1) << arguments;
    EXPECT_EQ(mistakes[0].line, 2) << arguments;
    EXPECT_THAT(mistakes[0].message, HasSubstr(why));
  }
}

}  // namespace
}  // namespace realmkeep::command
