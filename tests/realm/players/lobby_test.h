#pragma once

#include "dungeon/objects/character.h"
#include "realm/admin/dungeon_verbs.h"
#include "realm/players/lobby.h"
#include "realm/report/dump.h"
#include "tests/base/captured_log.h"
#include "tests/realm/players/small_game.h"
#include "tests/realm/small_realm.h"

namespace realmkeep::players {

struct Person final : Client {
  std::optional<command::Screen> screen() const override {
    return command::Screen{.colored = false};
  }
  void OnSeated() override {}
  void OnRoom() override {}
  void Tell(std::string text, uint32_t /*refused*/) override { told.push_back(std::move(text)); }
  void Show(std::string view) override { place = view.substr(0, view.find('\n')); }
  void Dismiss(std::string reason) override { dismissal = std::move(reason); }

  const Account* account = nullptr;
  std::vector<std::string> told;
  // The caption of the last map.
  std::string place;
  std::string dismissal;
};

using Player = std::shared_ptr<Person>;

class LobbyTest : public testing::Test {
 protected:
  explicit LobbyTest(uint64_t seed = 0, trial::Game game = SmallGame())
      : realm_(
            std::move(game), {.store = store_, .seed = seed, .admin_verbs = ApplyAdminVerb},
            [this](auto executor) { return stalls_.Wrap(std::move(executor), realm_.clock()); }) {}

  void SetUp() override { Boot(); }

  void Boot() {
    ASSERT_THAT(realm_.Boot(), IsOk());
    lobby_ = Lobby::Start(realm_->node, realm_->state, realm_->node.services->MakeStrand("lobby"),
                          settings_, kCheapHash)
                 .value();
  }

  void Restart() {
    ASSERT_THAT(realm_.Save(), IsOk());
    Boot();
  }

  void RunFor(Duration duration = std::chrono::seconds(1)) { realm_.executor().RunFor(duration); }

  absl::Status Admit(const Credentials& credentials) {
    return realm_.Await([&](const Realm::Done& done) {
      lobby_->authenticator().Admit(credentials,
                                    [done](const auto& verdict) { done(verdict.status()); });
    });
  }

  Player Connect(const std::string& name) {
    if (lobby_->accounts().Find(name) == nullptr) {
      EXPECT_THAT(Admit({name, "secret", true, name}), IsOk());
    }
    auto player = std::make_shared<Person>();
    player->account = lobby_->accounts().Find(name);
    lobby_->Enter(*player->account, player);
    return player;
  }

  Player Join(const std::string& name) {
    Player player = Connect(name);
    RunFor();
    return player;
  }

  void Send(const Player& player, std::string_view line) {
    lobby_->Submit(*player->account, *player, {.command = {command::ReadCommand(line)}});
  }

  // What it is told in answer.
  std::vector<std::string> Type(const Player& player,
                                std::initializer_list<std::string_view> lines) {
    player->told.clear();
    for (const std::string_view line : lines) Send(player, line);
    RunFor();
    return player->told;
  }

  void Leave(const Player& player) { lobby_->Leave(*player->account, *player); }

  absl::Status Stop(const std::string& name) {
    return realm_.Await([&](Realm::Done done) { realm_->Stop(name, std::move(done)); });
  }

  // The dungeon of each saved character, or "" for a parked one.
  std::vector<std::string> SavedCharacters() {
    EXPECT_THAT(realm_.Save(), IsOk());
    std::vector<std::string> places;
    EXPECT_THAT(VisitSaved(SavedRealm::Open(*store_).value(), std::nullopt,
                           [&](DungeonCore& core) {
                             for (const GameObject object : core.Objects()) {
                               if (IsCharacter(object.id())) places.push_back(core.name());
                             }
                           }),
                IsOk());
    return places;
  }

  CapturedLog log_;
  const std::shared_ptr<trial::FaultyStore> store_ = std::make_shared<trial::FaultyStore>();
  trial::Stalls stalls_;
  Settings settings_ = SmallSettings();
  trial::SimulatedRealm realm_;
  Lobby* lobby_ = nullptr;
};

}  // namespace realmkeep::players
