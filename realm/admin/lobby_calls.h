#pragma once

// What the verbs about accounts share.

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "proto/admin.pb.h"
#include "realm/admin/calls.h"
#include "realm/players/lobby.h"

namespace realmkeep::verbs {

// Runs `begin` on the lobby's thread, and waits until the Done that it is given has been called. It
// may outlive this call, so it must own what it touches.
absl::Status AwaitLobby(RealmCore& realm, Access access,
                        std::function<void(players::Lobby&, const Realm::Done&)> begin);

// Runs `work` on the lobby's thread, and waits. Unless the access is only to look, it then waits
// until the journal is durable. `work` may outlive this call, so it must own what it touches.
absl::Status InLobby(RealmCore& realm, Access access,
                     std::function<absl::Status(players::Lobby&)> work);

// The same, for `work(lobby, reply)`.
template <class Reply, class Work>
absl::Status InLobby(RealmCore& realm, Access access, Reply& reply, Work work) {
  const auto result = std::make_shared<Reply>();
  RK_RETURN_IF_ERROR(InLobby(
      realm, access,
      [result, work = std::move(work)](players::Lobby& lobby) { return work(lobby, *result); }));
  reply = std::move(*result);
  return absl::OkStatus();
}

// These two are for the lobby's thread.
absl::StatusOr<const players::Account*> FindAccount(const players::Lobby& lobby,
                                                    const std::string& name);
void DescribeAccount(const RealmCore& realm, players::Lobby& lobby, const players::Account& account,
                     proto::admin::AccountReply& reply);

}  // namespace realmkeep::verbs
