#pragma once

#include <map>
#include <memory>
#include <set>

#include "realm/content_test/fake_player.h"
#include "realm/players/lobby.h"
#include "realm/trial/rig.h"

namespace realmkeep::content_test {

// The players of one test. Each has an account, and plays through the lobby that a daemon has, so
// it differs from a person only in that its commands are not paced.
class FakePlayers {
 public:
  // A world without [players] can still have some, if a test says where.
  FakePlayers(trial::SimulatedRealm& realm, Settings settings);

  // Call it after each boot. Those who were playing at RememberWhoPlays log in again.
  absl::Status Open();
  // As a daemon does before it shuts down.
  void Close() { lobby_->Close(); }

  void RememberWhoPlays();

  // Makes an account, and logs in to it. With a name that is taken, it gets a number after that.
  absl::StatusOr<ObjectId> Create(const std::string& name, const Destination& start);
  absl::Status LogIn(ObjectId character, std::optional<Destination> start = std::nullopt);
  absl::Status LogOut(ObjectId character);
  absl::Status SetRole(ObjectId character, std::string_view role);
  // Returns once it has been carried out. A refusal is in the player.
  absl::Status Submit(ObjectId character, Order order);

  // Null unless it is a fake player's character.
  FakePlayer* Find(ObjectId character) const;
  // The same, if that is logged in.
  absl::StatusOr<FakePlayer*> FindPlaying(ObjectId character) const;
  command::Role RoleOf(const FakePlayer& player) const;

 private:
  const players::Account& AccountOf(const FakePlayer& player) const {
    return *lobby_->accounts().Find(player.name);
  }
  absl::Status RunUntil(const std::function<bool()>& is_done);

  trial::SimulatedRealm& realm_;
  Settings settings_;
  players::Lobby* lobby_ = nullptr;
  std::map<ObjectId, std::shared_ptr<FakePlayer>> players_;
  std::set<ObjectId> returning_;
};

}  // namespace realmkeep::content_test
