#pragma once

#include <fstream>
#include <map>

#include "dungeon/schema/declared_command.h"
#include "realm/players/lobby.h"
#include "realm/players/menu_text.h"
#include "realm/world/world.h"
#include "tests/realm/players/small_game.h"
#include "tests/realm/small_realm.h"

namespace realmkeep::players {

// A client that keeps all that it is shown.
struct Playgoer final : Client {
  std::optional<command::Screen> screen() const override {
    return has_screen ? std::optional(command::Screen{.colored = false}) : std::nullopt;
  }
  void OnSeated() override {}
  void OnRoom() override {}
  void Tell(std::string text, uint32_t /*refused*/) override { read.push_back(std::move(text)); }
  void Show(std::string shown) override {
    view = std::move(shown);
    if (has_screen) read.emplace_back("MAP");
  }
  void ShowMenu(const protocol::Menu& shown) override {
    menu = shown;
    if (menu.serial() != 0) read.push_back(MenuInWords(menu, Phrasebook::BuiltIn()));
  }
  void ShowPanel(const protocol::Panel& panel) override { panels.push_back(panel); }
  void ShowCue(const protocol::Cue& cue, const std::string& told) override {
    cues.push_back(cue);
    if (!told.empty()) read.push_back(told);
  }
  void Dismiss(std::string reason) override { read.push_back(std::move(reason)); }

  bool has_screen = true;
  const Account* account = nullptr;
  // What a terminal would print, with "MAP" for each of those.
  std::vector<std::string> read;
  std::string view;
  protocol::Menu menu;
  std::vector<protocol::Panel> panels;
  std::vector<protocol::Cue> cues;
};

// The real lobby over a small world that is read from files. Players begin at 0,0 of "hall", whose
// wall at x = 6 hides all that is east of it. There is also a "yard".
class Stage : public testing::Test {
 protected:
  using Player = std::shared_ptr<Playgoer>;
  using Lines = std::vector<std::string>;

  // Opens a new realm. Its script has the property Player, of which each character has one.
  void Open(const std::string& script) {
    for (const auto& [path, text] : FilesOf(script)) Write(path, text);
    const WorldTypes types = ReadTypes(folder_.path(), StandardProperties(), nullptr).value();
    ASSERT_NE(types.types, nullptr) << types.diagnostics.front().message;
    const auto author = [this, types](trial::Content& content) {
      World world = ReadWorld(folder_.path(), content.types);
      for (const Diagnostic& mistake : world.diagnostics) ADD_FAILURE() << mistake.message;
      content.prototypes = std::move(world.prototypes);
      content.plans = std::move(world.plans);
      content.logic = LogicOf(types, world);
      if (amend_) amend_(content.logic);
    };
    realm_.emplace(
        trial::Game{types.properties, author},
        RealmSetup{.store = std::make_shared<trial::FaultyStore>()},
        [this](auto executor) { return stalls_.Wrap(std::move(executor), realm_->clock()); });
    ASSERT_THAT(realm_->Boot(), IsOk());
    Settings settings = SmallSettings();
    settings.players->dungeon = "hall";
    lobby_ = Lobby::Start((*realm_)->node, (*realm_)->state,
                          (*realm_)->node.services->MakeStrand("lobby"), settings, kCheapHash)
                 .value();
  }

  void RunFor(Duration duration = Milliseconds(500)) { realm_->executor().RunFor(duration); }

  Player Join(const std::string& name, bool has_screen = true) {
    const absl::Status admitted = realm_->Await([&](const Realm::Done& done) {
      lobby_->authenticator().Admit(
          {name, "secret", lobby_->accounts().Find(name) == nullptr, name},
          [done](const auto& verdict) { done(verdict.status()); });
    });
    EXPECT_THAT(admitted, IsOk());
    auto player = std::make_shared<Playgoer>();
    player->has_screen = has_screen;
    player->account = lobby_->accounts().Find(name);
    lobby_->Enter(*player->account, player);
    RunFor();
    return player;
  }

  void Submit(const Player& player, Order order) {
    lobby_->Submit(*player->account, *player, std::move(order));
  }

  // Types them all at once, and returns what it reads in answer.
  Lines Type(const Player& player, const Lines& lines) {
    player->read.clear();
    for (const std::string& line : lines) {
      Submit(player, {.command = {command::ReadCommand(line)}, .typed = line});
    }
    RunFor();
    return player->read;
  }

  void With(const Player& player, const std::function<void(GameObject)>& task) {
    const auto run = [&](Dungeon& hall) { task(hall.Find(CharacterOf(*player->account))); };
    ASSERT_THAT(realm_->In("hall", run), IsOk());
    RunFor();
  }

  // Applied to the logic of each catalog.
  std::function<void(Logic&)> amend_;
  trial::ScratchFolder folder_;
  trial::Stalls stalls_;
  std::optional<trial::SimulatedRealm> realm_;
  Lobby* lobby_ = nullptr;

 private:
  static std::map<std::string, std::string> FilesOf(const std::string& script) {
    return {{"realm.toml", ""},
            {"scripts/a.lua", "local Player = realm.property('Player')\n" + script},
            {"dungeons/yard.toml", "[[layer]]\nmap = '''\n...\n'''\n[legend]\n'.' = 'floor'"},
            {"dungeons/hall.toml", R"(
                [legend]
                "." = "floor"
                "#" = "wall"
                [[layer]]
                map = "......#...\n......#..."
                )"},
            {"interactions/a.toml", R"([shoot]
                steps = [{ do = "select", reach = 8, without = "Player" },
                         { do = "damage", amount = 8 }])"},
            {"prototypes/a.toml", R"(
                floor = { Graphic.glyph = "." }
                wall = { Graphic.glyph = "#", Obstacle = {}, Opaque = {} }
                bag = { Name.text = "bag", Container = {} }
                coin = { Name.text = "coin", Graphic = { glyph = "$", color = "gold" }, Stack = {} }
                rat = { Name.text = "rat", Graphic.glyph = "r", Health.max = 3 }
                [player]
                Player = {}
                Health = { max = 20, remove_on_death = false }
                Attributes.base.attack = 2
                Interactions.primary = "shoot"
                )"}};
  }

  void Write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories((folder_.path() / path).parent_path());
    std::ofstream(folder_.path() / path) << text;
  }
};

}  // namespace realmkeep::players
