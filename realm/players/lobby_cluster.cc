// The lobby's part in a cluster: which node looks after a character, and what it hears from others.

#include <utility>

#include "base/text.h"
#include "dungeon/display/text.h"
#include "proto/serialized.h"
#include "realm/control/cluster.h"
#include "realm/players/lobby.h"

namespace realmkeep::players {

void Lobby::FollowCluster() {
  if (realm_.cluster == nullptr) return;
  realm_.cluster->Follow([port = port_](std::vector<proto::Record> records, bool has_new_shape) {
    port->PostReserved(MakeTask<Lobby>([records = std::move(records), has_new_shape](Lobby& lobby) {
      for (const proto::Record& record : records) lobby.writer_.OnSaved(record);
      if (has_new_shape) lobby.OnNewShape();
    }));
  });
  realm_.cluster->Listen(
      Cluster::Topic::kLobby, [port = port_](uint32_t /*from*/, const std::string& bytes) {
        proto::LobbyNote note;
        if (note.ParseFromString(bytes))
          port->PostReserved(MakeTask<Lobby>([note](Lobby& lobby) { lobby.Hear(note); }));
      });
}

void Lobby::OnRecord(const proto::Record& record) {
  if (record.kind() == proto::Record::ADDRESS_BAN) return moderator_->OnBanSaved(record);
  if (record.kind() != proto::Record::ACCOUNT) return;

  const auto review = [this](const Account& account) {
    const auto session = sessions_.find(CharacterOf(account));
    if (session == sessions_.end() || LooksAfter(account)) return;
    Dismiss(session->second,
            phrases()->Text(account.is_erased() ? "goodbye.erased" : "goodbye.taken_over"));
    Postpone(session->second, now());
  };
  if (const Account* const gone = accounts_->DisplacedBy(record)) {
    moderator_->OnErased(*gone);
    accounts_->Drop(*gone);
    missed_.erase(CharacterOf(*gone));
    review(*gone);
  }
  if (!record.has_value()) return;
  const Account* const known = accounts_->Find(record.key());
  const Account before = known != nullptr ? *known : Account();
  const Account& account = accounts_->Absorb(record);
  if (known == nullptr) moderator_->OnCreated(account);
  review(account);
  if (HasClient(account)) EnforceChange(before, account);

  // The last that a node asked for may be saved after its end.
  const Account::Login& login = account.login();
  if ((login.is_playing() || account.is_erased()) && realm_.registrar->is_here() &&
      !realm_.cluster->IsLive(login.node())) {
    EndLogin(account);
    Postpone(SessionOf(account), now());
  }
}

// Whoever made the change may not have known of the login here, which was not saved yet.
void Lobby::EnforceChange(const Account& before, const Account& account) {
  if (const absl::Status may = moderator_->CheckMayEnter(&account, ""); !may.ok()) {
    Kick(account, std::string(MessageOf(may)));
  } else if (account.password_hash() != before.password_hash()) {
    Kick(account, phrases()->Text("goodbye.password_changed"));
  } else if (account.revocations() != before.revocations()) {
    Kick(account, phrases()->Text("goodbye.revoked"));
  }
}

void Lobby::OnNewShape() {
  TakeOverOrphans();
  const bool is_paused = node_.is_paused();
  if (std::exchange(is_paused_, is_paused) == is_paused) return;
  const std::string text =
      display::PrintableLines(phrases()->Text(is_paused ? "lobby.paused" : "lobby.resumed"));
  for (const auto& [character, session] : sessions_) {
    if (session.client != nullptr) session.client->Tell(text, 0);
  }
}

void Lobby::Hear(const proto::LobbyNote& note) {
  authenticator_->Hear(note);
  if (note.has_announcement()) AnnounceHere(note.announcement());
  const proto::LobbyNote::Text& text = note.has_kick() ? note.kick() : note.tell();
  const Account* const account = accounts_->Find(text.account());
  if (account == nullptr || !HasClient(*account)) return;
  note.has_kick() ? void(Kick(*account, text.text())) : Tell(*account, text.text());
}

void Lobby::TellGatewayOf(const Account& account, const proto::LobbyNote& note) {
  realm_.cluster->Tell(account.login().node(), Cluster::Topic::kLobby, Serialized(note));
}

bool Lobby::PlaysElsewhere(const Account& account) const {
  return realm_.cluster != nullptr && account.login().is_playing() &&
         account.login().node() != node_.boot;
}

bool Lobby::LooksAfter(const Account& account) const {
  if (realm_.cluster == nullptr) return true;
  if (accounts_->Find(account.name()) != &account) return false;
  const uint32_t node = account.login().node();
  return node == node_.boot || (realm_.registrar->is_here() && !realm_.cluster->IsLive(node));
}

// Its number is only known, and may only be used, once the registrar has saved it.
void Lobby::BeginLogin(Session& session) {
  if (realm_.cluster == nullptr) return;
  Account changed = *session.account;
  Account::Login& login = *changed.mutable_login();
  login.set_number(login.number() + 1);
  login.set_node(node_.boot);
  login.set_is_playing(session.client != nullptr);
  login.set_host(session.client != nullptr ? std::string(session.client->host()) : "");
  login.set_resumes(session.login);
  accounts_->Replace(changed);
  HoldUntilSaved(session);
}

void Lobby::HoldUntilSaved(Session& session) {
  ++session.unsaved_changes;
  accounts_->WhenSaved([this, &session] {
    --session.unsaved_changes;
    Advance(session);
  });
}

void Lobby::EndLogin(const Account& account) {
  if (realm_.cluster == nullptr || !account.login().is_playing()) return;
  Account changed = account;
  changed.mutable_login()->clear_is_playing();
  changed.mutable_login()->clear_host();
  accounts_->Replace(changed);
}

void Lobby::Sign(const Session& session, proto::PlayerInput& input) const {
  if (realm_.cluster == nullptr) return;
  input.set_gateway(node_.boot);
  input.mutable_stamp()->set_login(session.stamp.login);
}

void Lobby::OnLost(Session& session, uint32_t errand) {
  if (errand != session.last_sent) return;
  session.seat = DungeonId::kNone;
  if (session.errand == Errand::kNone || !session.awaits_dungeon) return Advance(session);
  session.is_in_doubt |= session.errand == Errand::kOrder;
  Miss(session);
}

}  // namespace realmkeep::players
