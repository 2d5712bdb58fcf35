#include "realm/admin/lobby_calls.h"

#include <string_view>
#include <vector>

#include "base/text.h"
#include "realm/players/realm_commands.h"

namespace realmkeep::verbs {

absl::Status AwaitLobby(RealmCore& realm, Access access,
                        std::function<void(players::Lobby&, const Realm::Done&)> begin) {
  const auto ask = [&](const Realm::Done& done) {
    const absl::Status posted = realm.node.lobby.Post(MakeTask<players::Lobby>(
        [done, begin = std::move(begin)](players::Lobby& lobby) { begin(lobby, done); }));
    if (!posted.ok()) done(posted);
  };
  if (access == Access::kLook) return Await(ask);
  RK_RETURN_IF_ERROR(AwaitChange(realm, ask));
  // A node reads what has been saved before it answers, so then the change holds on all.
  Canvass(realm);
  return absl::OkStatus();
}

absl::Status InLobby(RealmCore& realm, Access access,
                     std::function<absl::Status(players::Lobby&)> work) {
  return AwaitLobby(
      realm, access,
      [access, work = std::move(work)](players::Lobby& lobby, const Realm::Done& done) {
        const absl::Status outcome = work(lobby);
        if (!outcome.ok() || access == Access::kLook) return done(outcome);
        lobby.accounts().WhenSaved([done] { done(absl::OkStatus()); });
      });
}

absl::StatusOr<const players::Account*> FindAccount(const players::Lobby& lobby,
                                                    const std::string& name) {
  if (const players::Account* const account = lobby.accounts().Find(name)) return account;
  std::vector<std::string_view> names;
  for (const auto& [key, account] : lobby.accounts().all()) names.push_back(account.name());
  return NotFound("there is no account \"{}\"{}", Printable(name), DidYouMean(name, names));
}

void DescribeAccount(const RealmCore& realm, players::Lobby& lobby, const players::Account& account,
                     proto::admin::AccountReply& reply) {
  const ObjectId character = players::CharacterOf(account);
  reply.set_name(account.name());
  reply.set_role(std::string(command::NameOf(players::RoleOf(account))));
  reply.set_banned(lobby.moderator().IsBanned(account));
  reply.set_playing(lobby.IsPlaying(account));
  reply.set_character(character.ToString());
  if (const auto dungeon = realm.state.roster.Find(realm.state.directory->EntryOf(character)))
    reply.set_dungeon(dungeon->name);
}

}  // namespace realmkeep::verbs
