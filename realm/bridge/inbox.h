#pragma once

#include <functional>
#include <memory>
#include <string>

#include "realm/core.h"

namespace realmkeep {
namespace players {
class Lobby;
}
}  // namespace realmkeep

namespace realmkeep::bridge {

// JSON, or why there is none.
using Result = absl::StatusOr<std::string>;

// Has other threads work for the bridge's, which never waits for them. Each question gets one
// answer, unless the realm ends first. Callers bound how many they have open.
class Inbox {
 public:
  // Called on the bridge's thread, from Collect.
  using Then = std::function<void(const Result&)>;

  explicit Inbox(RealmCore& realm);
  ~Inbox();

  void AskLobby(std::function<Result(players::Lobby&)> work, Then then);
  // Runs the function on the thread of its dungeon, as that dungeon's catalog has it by then.
  void AskDungeon(const BridgeFunction& function, proto::Value argument, Then then);
  // Lists the links, as `realmctl links --json` does.
  void AskForLinks(Then then);
  // Brings the roster's gauges up to date, in a cluster.
  void Canvass(Then then);

  void Collect();

 private:
  struct Answer;

  Then Replier(Then then) const;

  RealmCore& realm_;
  // Shared with Tasks, which may outlive this.
  const std::shared_ptr<OwningQueue<Answer>> answers_;
};

}  // namespace realmkeep::bridge
