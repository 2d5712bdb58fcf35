// The lobby's part in linked realms: the accounts of guests, and players whose characters are
// abroad.

#include "base/log.h"
#include "dungeon/display/text.h"
#include "proto/fields.h"
#include "realm/link/office.h"
#include "realm/players/lobby.h"

namespace realmkeep::players {

void Lobby::Redeem(const std::string& pass, const std::string& host,
                   Authenticator::Verdict verdict) {
  proto::LinkPetition petition;
  petition.set_redeem(pass);
  const auto admit =
      [this, host, verdict = std::move(verdict)](const absl::StatusOr<proto::LinkAnswer>& answer) {
        if (!answer.ok()) return verdict(answer.status());
        const absl::StatusOr<const Account*> account = AccountOfGuest(*answer);
        if (!account.ok()) return verdict(account);
        accounts_->WhenSaved([this, host, verdict, name = (*account)->name(), answer = *answer] {
          const Account* const saved = accounts_->Find(name);
          if (saved == nullptr || CharacterOf(*saved) != IdOf(answer.guest().character()))
            return verdict(phrases()->Refusal("link.player.bad_pass"));
          const absl::Status may = moderator_->CheckMayEnter(saved, host);
          may.ok() ? verdict(saved) : verdict(may);
        });
      };
  links::Petition(
      realm_, petition, [port = port_, admit](absl::StatusOr<proto::LinkAnswer> answer) {
        port->PostReserved(
            MakeTask<Actor>([admit, answer = std::move(answer)](Actor&) { admit(answer); }));
      });
}

// A name that has passed to another character at home keeps its mute and its ban.
absl::StatusOr<const Account*> Lobby::AccountOfGuest(const proto::LinkAnswer& news) {
  const proto::LinkAnswer::Guest& guest = news.guest();
  const ObjectId character = IdOf(guest.character());
  Account account;
  if (const Account* const known = accounts_->Find(guest.name())) {
    if (CharacterOf(*known) == character) return known;
    if (realm_.directory->EntryOf(CharacterOf(*known)) != DungeonId::kNone ||
        sessions_.contains(CharacterOf(*known))) {
      return phrases()->Refusal("link.player.name_in_use", {{"name", guest.name()}});
    }
    account.set_banned(known->banned());
    account.set_banned_until_ms(known->banned_until_ms());
    account.set_ban_reason(known->ban_reason());
    account.set_muted_until_ms(known->muted_until_ms());
    moderator_->OnErased(*known);
    accounts_->Remove(*known);
  }
  Log(Severity::kInfo, "{}: account created for a guest", guest.name());
  account.set_home(guest.home());
  return &AddAccount(guest.name(), character, std::move(account));
}

const Account& Lobby::AddAccount(const std::string& name, ObjectId character, Account account) {
  account.set_name(name);
  account.set_character_high(character.high);
  account.set_character_low(character.low);
  accounts_->Replace(account);
  moderator_->OnCreated(account);
  return *accounts_->Find(name);
}

void Lobby::SendHome(const Account& account, Done done) {
  proto::LinkPetition petition;
  SetId(CharacterOf(account), *petition.mutable_send_home());
  links::Petition(realm_, petition, [done = std::move(done)](const auto& answer) {
    if (done) done(answer.status());
  });
}

void Lobby::OnGuest(const News& news) {
  proto::LinkAnswer answer;
  RK_CHECK(answer.ParseFromString(news.bytes));
  const proto::LinkAnswer::Guest& player = answer.guest();
  if (player.has_home()) {
    const absl::StatusOr<const Account*> guest = AccountOfGuest(answer);
    if (guest.ok() && answer.has_notice()) Tell(**guest, answer.notice());
    return;
  }
  if (accounts_->Find(player.name()) != nullptr) return;
  Log(Severity::kWarning,
      "{0}: the backup lacks this account, whose character is abroad; it is made again, and "
      "`realmctl password {0}` gives it a password",
      player.name());
  AddAccount(player.name(), IdOf(player.character()), Account());
}

// A guest's tokens end with the visit, so each new one needs the word of the realm at home.
void Lobby::OnAbroad(const News& news, Session& session) {
  proto::LinkAnswer answer;
  RK_CHECK(answer.ParseFromString(news.bytes));
  const proto::LinkAnswer::Directions& directions = answer.directions();
  if (std::exchange(session.errand, Errand::kNone) != Errand::kForsaken) {
    const bool is_guest = IsGuest(*session.account);
    if (is_guest && !session.account->tokens().empty()) VoidTokens(*session.account);
    session.client->SendOnward(
        {directions.realm(), directions.page(), directions.telnet(), directions.pass()});
    Dismiss(session, phrases()->Text(!is_guest                   ? "link.player.abroad"
                                     : directions.is_destroyed() ? "link.player.destroyed"
                                                                 : "link.player.gone_home",
                                     {{"realm", directions.realm()}}));
  }
  Advance(session);
}

}  // namespace realmkeep::players
