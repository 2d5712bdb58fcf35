// The client library's menus, panel and cues, through a real gateway on loopback.

#include "client/connection.h"

#include "dungeon/display/layout.h"
#include "dungeon/kit/cues.h"
#include "dungeon/kit/health.h"
#include "realm/gateway/gateway.h"
#include "realm/store/memory_store.h"
#include "tests/base/captured_log.h"
#include "tests/realm/players/small_game.h"
#include "tests/realm/small_realm.h"

namespace realmkeep::players {
namespace {

// Whoever steps is hurt, and is asked what to say.
trial::Game AskingGame() {
  trial::Game game = SmallGame();
  const auto ask = [](const PropertyRef& self, const Moved& move) {
    if (move.mover != self.object()) return;
    kit::Damage(move.mover, 1).IgnoreError();
    proto::Display display;
    display.mutable_menu()->mutable_shown()->add_choices()->set_label("Speak");
    proto::Display::Action& action = *display.mutable_menu()->add_actions();
    action.set_command("say");
    action.set_line("What?");
    action.set_keep(true);
    kit::Display(self.dungeon(), move.mover.id(), display);
  };
  game.properties.Add({.name = "Asker", .handlers = {trial::On<Moved>(0, ask)}});
  game.author = [small = game.author](trial::Content& content) {
    small(content);
    content.Define("asker", {content.With(proto::Health()), {content.types.Find("Asker")}});
    content.plans["a"].title = "The Hall";
    content.logic.panel = std::make_shared<display::Layout>(
        display::Layout{{{.label = "Life", .field = {"Health", "points"}}}});
  };
  return game;
}

TEST(ConnectionTest, AClientIsShownItsPanelAndCuesAndAnswersMenus) {
  const CapturedLog log;
  const trial::ScratchFolder folder;
  Settings settings = SmallSettings();
  settings.players->prototype = "asker";
  settings.listen = {.http = "127.0.0.1:0"};
  const auto realm =
      trial::Boot(trial::ThreadedSetup(std::make_shared<MemoryStore>()), AskingGame()).value();
  const auto server = Gateway::Start(*realm, settings, folder.path(), kCheapHash).value();

  net::Loop loop;
  std::string said;
  uint64_t hurt = 0;
  client::Connection ann(loop, {"ws://" + server->addresses().http, "Ann", "secret", true},
                         {.on_text = [&](const protocol::Text& text) { said = text.text(); },
                          .on_cue = [&](const protocol::Cue& cue) { hurt += cue.amount(); }});
  const auto comes_true = [&](const std::function<bool()>& done) {
    const Time end = net::Loop::Now() + std::chrono::seconds(60);
    for (net::Timer pause(loop); !done() && net::Loop::Now() < end; loop.Run()) {
      pause.After(Milliseconds(2), [&] { loop.Stop(); });
    }
    return done();
  };
  const auto has_life = [&](const char* points) {
    return !ann.panel().rows().empty() && ann.panel().rows(0).text() == points;
  };

  ASSERT_TRUE(comes_true([&] { return has_life("10") && ann.self() != nullptr; }));
  EXPECT_EQ(ann.view().setting().title(), "The Hall");
  ann.Command("e");
  ASSERT_TRUE(comes_true([&] { return has_life("9") && ann.menu().serial() != 0; }));
  EXPECT_EQ(hurt, 1);
  ann.Choose(1);
  ASSERT_TRUE(comes_true([&] { return ann.menu().has_line(); }));
  ann.Enter("hello");
  ASSERT_TRUE(comes_true([&] { return !ann.menu().choices().empty(); }));
  EXPECT_EQ(said, "You say: hello");
  ann.CloseMenu();
  EXPECT_TRUE(comes_true([&] { return ann.menu().serial() == 0; }));
}

}  // namespace
}  // namespace realmkeep::players
