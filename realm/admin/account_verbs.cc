#include "base/text.h"
#include "realm/admin/calls.h"
#include "realm/admin/verbs.h"
#include "realm/players/lobby.h"
#include "realm/players/realm_commands.h"

namespace realmkeep::verbs {
namespace {

using players::Account;
using players::Lobby;

// Runs `work` on the lobby's thread. If that fails, that is the outcome; if not, telling one is up
// to `work`. It may outlive this call, so it must own what it touches.
void Ask(RealmCore& realm, const Realm::Done& done,
         std::function<absl::Status(Lobby&, const Realm::Done&)> work) {
  const absl::Status posted =
      realm.node.lobby.Post(MakeTask<Lobby>([done, work = std::move(work)](Lobby& lobby) {
        if (const absl::Status begun = work(lobby, done); !begun.ok()) done(begun);
      }));
  if (!posted.ok()) done(posted);
}

void Describe(const RealmCore& realm, const Lobby& lobby, const Account& account,
              api::AccountReply& reply) {
  const ObjectId character = players::CharacterOf(account);
  reply.set_name(account.name());
  reply.set_role(std::string(command::NameOf(players::RoleOf(account))));
  reply.set_banned(account.banned());
  reply.set_playing(lobby.IsPlaying(account));
  reply.set_character(character.ToString());
  if (const auto dungeon = realm.state.roster.Find(realm.state.directory->EntryOf(character)))
    reply.set_dungeon(dungeon->name);
}

absl::StatusOr<const Account*> Find(const Lobby& lobby, const std::string& name) {
  if (const Account* const account = lobby.accounts().Find(name)) return account;
  std::vector<std::string_view> names;
  for (const auto& [key, account] : lobby.accounts().all()) names.push_back(account.name());
  return NotFound("there is no account \"{}\"{}", Printable(name), DidYouMean(name, names));
}

// What a request sets, as the fields of an account.
absl::StatusOr<Account> ChangesIn(const api::AccountRequest& request) {
  Account changes;
  if (request.has_banned()) changes.set_banned(request.banned());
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

}  // namespace

absl::Status Accounts(RealmCore& realm, const api::Nothing& /*request*/,
                      api::AccountsReply& reply) {
  const auto list = std::make_shared<api::AccountsReply>();
  RK_RETURN_IF_ERROR(Await([&](const Realm::Done& done) {
    Ask(realm, done, [&realm, list](Lobby& lobby, const Realm::Done& done) {
      for (const auto& [key, account] : lobby.accounts().all())
        Describe(realm, lobby, account, *list->add_accounts());
      done(absl::OkStatus());
      return absl::OkStatus();
    });
  }));
  reply.Swap(list.get());
  return absl::OkStatus();
}

absl::Status EditAccount(RealmCore& realm, const api::AccountRequest& request,
                         api::AccountReply& reply) {
  RK_ASSIGN_OR_RETURN(const Account changes, ChangesIn(request));
  const auto result = std::make_shared<api::AccountReply>();
  const auto edit = [&realm, request, changes, result](Lobby& lobby,
                                                       const Realm::Done& done) -> absl::Status {
    RK_ASSIGN_OR_RETURN(const Account* const account, Find(lobby, request.name()));
    if (request.kick() && !lobby.Kick(*account, lobby.phrases()->Text("goodbye.kicked"))) {
      return Refused("{} is not playing", account->name());
    }
    Account changed = *account;
    changed.MergeFrom(changes);
    if (!request.kick()) lobby.Change(changed);
    Describe(realm, lobby, *account, *result);
    if (request.kick()) {
      done(absl::OkStatus());
    } else {
      realm.node.journal.WhenDurable([done] { done(absl::OkStatus()); });
    }
    return absl::OkStatus();
  };
  const auto ask = [&](const Realm::Done& done) { Ask(realm, done, edit); };
  RK_RETURN_IF_ERROR(request.kick() ? Await(ask) : AwaitChange(realm, ask));
  reply.Swap(result.get());
  return absl::OkStatus();
}

}  // namespace realmkeep::verbs
