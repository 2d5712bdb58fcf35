// The lobby's part in changing and deleting accounts.

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "base/status.h"
#include "base/text.h"
#include "proto/fields.h"
#include "realm/control/registrar.h"
#include "realm/players/lobby.h"
#include "realm/players/realm_commands.h"

namespace realmkeep::players {

absl::StatusOr<uint64_t> Lobby::NumberLogin(const Account& account, uint64_t resumes) {
  if (resumes == 0) {
    // The time of day keeps the order across a restart.
    return last_login_ = std::max<uint64_t>(last_login_ + 1, node_.telemetry.UnixMs(now()));
  }
  const uint64_t present = HasClient(account)        ? SessionOf(account).login
                           : PlaysElsewhere(account) ? account.login().resumes()
                                                     : 0;
  if (present > resumes) return phrases()->Refusal("goodbye.taken_over");
  return resumes;
}

// A dungeon on another node learns of a mute only once it is saved.
void Lobby::Save(const Account& changed) {
  accounts_->Replace(changed);
  if (realm_.cluster != nullptr && HasClient(changed)) HoldUntilSaved(SessionOf(changed));
}

void Lobby::Change(const Account& changed) {
  const Account& account = *accounts_->Find(changed.name());
  const bool has_new_password = changed.password_hash() != account.password_hash();
  Log(Severity::kInfo, "{}: account changed: {}{}{}", account.name(),
      command::NameOf(RoleOf(changed)), changed.banned() ? ", banned" : "",
      has_new_password ? ", with a new password" : "");
  authenticator_->OnChanged(account);
  Account kept = changed;
  if (has_new_password) kept.clear_tokens();
  accounts_->Replace(kept);
  if (const absl::Status may = moderator_->CheckMayEnter(&account, ""); !may.ok())
    Kick(account, std::string(MessageOf(may)));
  if (IsGuest(account) && moderator_->IsBanned(account)) SendHome(account);
  if (has_new_password) Kick(account, phrases()->Text("goodbye.password_changed"));
}

void Lobby::VoidTokens(const Account& account) {
  Account changed = account;
  changed.clear_tokens();
  if (realm_.cluster != nullptr) changed.set_revocations(account.revocations() + 1);
  authenticator_->OnChanged(account);
  accounts_->Replace(changed);
}

void Lobby::Revoke(const Account& account) {
  VoidTokens(account);
  Kick(account, phrases()->Text("goodbye.revoked"));
}

// The goodbye says that the tokens are void, so it waits until no crash can bring them back.
void Lobby::LogOutEverywhere(const Account& account) {
  VoidTokens(account);
  accounts_->WhenSaved([this, name = account.name()] {
    if (const Account* const found = accounts_->Find(name)) Revoke(*found);
  });
}

absl::StatusOr<std::string> Lobby::ObeyAccountCommand(Session& session,
                                                      const command::Words& words) {
  using Change = protocol::AccountChange;
  const std::string what = command::Lower(words.text);
  if (IsGuest(*session.account) && (words.verb != "account" || what != "logout"))
    return phrases()->Refusal("link.player.no_password");
  if (words.verb == "password") {
    if (what.empty() && session.client->AskForAccountChange(Change::kNewPassword)) return "";
    return phrases()->Refusal("account.password.how");
  }
  if (what == "logout") {
    LogOutEverywhere(*session.account);
    return "";
  }
  if (what == "delete" && session.client->AskForAccountChange(Change::kErase)) return "";
  return phrases()->Text("account.how", {{"name", session.account->name()}});
}

void Lobby::ChangeAccount(Session& session, const protocol::AccountChange& change) {
  // The order's answer still comes from the dungeon, in its place among the others.
  const uint32_t number = session.orders.front().number;
  session.orders.front() = {.number = number};
  session.errand = Errand::kAccount;
  session.awaits_dungeon = false;
  const auto then = [this, &session, number,
                     erases = change.erase()](const absl::StatusOr<const Account*>& verdict) {
    const bool is_same_client = std::exchange(session.errand, Errand::kNone) == Errand::kAccount;
    if (!verdict.ok()) {
      if (is_same_client) Respond(session, verdict.status(), number);
    } else if (erases) {
      Erase(**verdict);
    } else if (is_same_client) {
      session.client->OnPasswordChanged();
      Respond(session, phrases()->Text("account.password.changed"), number);
    } else {
      Dismiss(session, phrases()->Text("goodbye.password_changed"));
    }
    Advance(session);
  };
  authenticator_->Authorize(*session.account, std::string(session.client->host()), change, then);
}

// The account is marked first and removed last, so that no crash leaves a character without one.
void Lobby::Erase(const Account& account, Done done) {
  Account doomed = account;
  doomed.set_is_erased(true);
  doomed.clear_password_hash();
  doomed.clear_tokens();
  authenticator_->OnChanged(account);
  accounts_->Replace(doomed);
  Session& session = SessionOf(account);
  if (done) session.on_erased.push_back(std::move(done));
  Kick(account, phrases()->Text("goodbye.erased"));
  BeginLogin(session);
  Postpone(session, now());
}

void Lobby::DestroyCharacter(Session& session) {
  proto::Petition petition;
  petition.mutable_edit()->mutable_verb()->mutable_remove();
  *petition.mutable_edit()->mutable_fallback() = ExitTo(start());
  Petition(session, Errand::kErase, std::move(petition));
}

void Lobby::RemoveAccount(Session& session) {
  const Account& account = *session.account;
  const ObjectId character = CharacterOf(account);
  Log(Severity::kInfo, "{}: account deleted", account.name());
  moderator_->OnErased(account);
  accounts_->Remove(account);
  missed_.erase(character);
  accounts_->WhenSaved([this, character, waiting = std::move(session.on_erased)] {
    // What waits for the character goes back now.
    proto::Petition petition;
    SetId(character, *petition.mutable_object());
    petition.mutable_account_is_gone();
    Registrar::Ask(realm_, std::move(petition), [](const Reply::Result& /*result*/) {});
    for (const Done& done : waiting) done(absl::OkStatus());
  });
}

}  // namespace realmkeep::players
