#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <string>
#include <string_view>

#include "dungeon/border/voice.h"
#include "dungeon/command/words.h"
#include "realm/players/online_players.h"

namespace realmkeep {
struct RealmState;
struct Settings;
}  // namespace realmkeep

namespace realmkeep::players {

// Decides who may come in and who hears whom, and carries out the commands that change that. It
// belongs to the lobby's thread.
class Moderator {
 public:
  // It waits for the disk.
  static absl::StatusOr<std::unique_ptr<Moderator>> Load(Node& node, RealmState& realm,
                                                         OnlinePlayers& online,
                                                         const Settings& settings);

  explicit Moderator(OnlinePlayers& online) : online_(online) {}

  // A refusal is fit to show. The account is null until the caller has proved one, and the host may
  // be empty.
  absl::Status CheckMayEnter(const Account* account, std::string_view host) const;
  // For a name that is well formed and free.
  absl::Status CheckNewName(std::string_view name) const;

  bool Hears(const Account& listener, const Voice& voice) const;

  // A command of the realm's that nothing in the sender's dungeon has claimed. Gives what to tell.
  absl::StatusOr<std::string> Obey(const Account& sender, const command::Words& words);

  // Just before the account is gone.
  void OnErased(const Account& account);

 private:
  OnlinePlayers& online_;
};

}  // namespace realmkeep::players
