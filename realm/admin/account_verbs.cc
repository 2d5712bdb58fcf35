#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "base/text.h"
#include "realm/admin/lobby_calls.h"
#include "realm/admin/verbs.h"
#include "realm/control/cluster.h"

namespace realmkeep::verbs {
namespace {

using players::Account;
using players::Lobby;

// What a request sets, as the fields of an account.
absl::StatusOr<Account> ChangesIn(const api::AccountRequest& request) {
  Account changes;
  if (request.has_banned()) {
    changes.set_banned(request.banned());
    changes.set_banned_until_ms(0);
    changes.set_ban_reason("");
  }
  if (request.has_role()) {
    const auto* const role = std::ranges::find(command::kRoleNames, request.role());
    if (role == std::end(command::kRoleNames)) {
      return Invalid("\"{}\" is no role; there are player, builder and admin",
                     Printable(request.role()));
    }
    changes.set_role(static_cast<Account::Role>(role - command::kRoleNames));
  }
  if (request.has_password()) {
    RK_RETURN_IF_ERROR(players::CheckPassword(request.password()));
    RK_ASSIGN_OR_RETURN(*changes.mutable_password_hash(),
                        players::HashPassword(request.password()));
  }
  return changes;
}

// Only the registrar's node keeps track of every character.
absl::Status LocateCharacters(RealmCore& realm) {
  if (realm.cluster == nullptr) return absl::OkStatus();
  std::vector<ObjectId> characters;
  RK_RETURN_IF_ERROR(
      InLobby(realm, Access::kLook, characters, [](Lobby& lobby, std::vector<ObjectId>& ids) {
        for (const auto& [key, account] : lobby.accounts().all())
          ids.push_back(players::CharacterOf(account));
        return absl::OkStatus();
      }));
  return realm.cluster->Reread(characters);
}

// The reply tells of the account as it is left: away, and with no character.
absl::Status DeleteAccount(RealmCore& realm, const std::string& name, api::AccountReply& reply) {
  const auto result = std::make_shared<api::AccountReply>();
  const auto erase = [&realm, name, result](Lobby& lobby, const Realm::Done& done) {
    const absl::StatusOr<const Account*> account = FindAccount(lobby, name);
    if (!account.ok()) return done(account.status());
    if (players::IsGuest(**account) &&
        realm.state.directory->EntryOf(players::CharacterOf(**account)) != DungeonId::kNone) {
      return done(
          Refused("{0} is a guest, whose character is not this realm's to destroy; `realmctl "
                  "send-home {0}` comes first",
                  (*account)->name()));
    }
    // That is where a character is destroyed whose own dungeon is not running.
    const std::string start = lobby.start().dungeon;
    const Directory& directory = *realm.state.directory;
    if (!start.empty() && directory.PortOf(directory.Find(start)) == nullptr)
      return done(Refused("{}, where players start, is not running; start it first", start));
    DescribeAccount(realm, lobby, **account, *result);
    lobby.Erase(**account, done);
  };
  RK_RETURN_IF_ERROR(AwaitLobby(realm, Access::kChange, erase));
  reply = *result;
  reply.clear_playing();
  reply.clear_dungeon();
  return absl::OkStatus();
}

}  // namespace

absl::Status Accounts(RealmCore& realm, const api::Nothing& /*request*/,
                      api::AccountsReply& reply) {
  RK_RETURN_IF_ERROR(LocateCharacters(realm));
  return InLobby(realm, Access::kLook, reply, [&realm](Lobby& lobby, api::AccountsReply& list) {
    for (const auto& [key, account] : lobby.accounts().all())
      DescribeAccount(realm, lobby, account, *list.add_accounts());
    return absl::OkStatus();
  });
}

absl::Status EditAccount(RealmCore& realm, const api::AccountRequest& request,
                         api::AccountReply& reply) {
  if (request.erase()) return DeleteAccount(realm, request.name(), reply);
  RK_ASSIGN_OR_RETURN(const Account changes, ChangesIn(request));
  const auto edit = [&realm, request, changes](Lobby& lobby,
                                               api::AccountReply& result) -> absl::Status {
    RK_ASSIGN_OR_RETURN(const Account* const account, FindAccount(lobby, request.name()));
    if (request.kick()) {
      if (!lobby.Kick(*account, lobby.phrases()->Text("goodbye.kicked")))
        return Refused("{} is not playing", account->name());
    } else if (request.revoke()) {
      lobby.Revoke(*account);
    } else if (players::IsGuest(*account) &&
               (changes.has_password_hash() || changes.role() != Account::PLAYER)) {
      return Refused("{} is a guest, and can have neither a role nor a password", account->name());
    } else {
      Account changed = *account;
      changed.MergeFrom(changes);
      lobby.Change(changed);
    }
    DescribeAccount(realm, lobby, *account, result);
    return absl::OkStatus();
  };
  return InLobby(realm, request.kick() ? Access::kLook : Access::kChange, reply, edit);
}

}  // namespace realmkeep::verbs
