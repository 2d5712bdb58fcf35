#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "proto/cluster.pb.h"
#include "proto/protocol.pb.h"
#include "realm/control/realm_state.h"
#include "realm/players/accounts.h"
#include "realm/players/moderation/moderator.h"
#include "realm/players/passwords.h"
#include "realm/players/throttle.h"
#include "realm/players/tokens.h"
#include "realm/world/settings.h"
#include "task/post/port.h"

namespace realmkeep::players {

struct Credentials {
  std::string name;
  std::string password;
  bool create = false;
  // Where they come from.
  std::string host;
  // In place of the password.
  std::string token;
  // In place of all that, for Lobby::Redeem.
  std::string pass;
};

// Decides who may come in. It belongs to the lobby's thread, and has passwords hashed on another.
class Authenticator {
 public:
  // A refusal is fit to show. It is `Unavailable` if its cause will pass.
  using Verdict = std::function<void(const absl::StatusOr<const Account*>&)>;

  // `home` is the lobby's port.
  Authenticator(Node& node, const RealmState& realm, std::shared_ptr<Port> home, Accounts& accounts,
                const Settings& settings, HashCost cost);

  absl::Status Start(Moderator& moderator);

  // It calls `verdict` once, on this thread, and never before it returns. A new account is durable
  // by then.
  void Admit(const Credentials& credentials, Verdict verdict);

  // Checks the password of one who is playing, as for a login, and calls `verdict` likewise. A new
  // password is durable by then, and has voided the account's tokens. Erasing is up to the caller.
  void Authorize(const Account& account, const std::string& host,
                 const protocol::AccountChange& change, Verdict verdict);

  Tokens& tokens() { return tokens_; }

  // A ticket works once, for a short while, and until its account gets another or is changed.
  std::string IssueTicket(const Account& account);
  absl::StatusOr<const Account*> Redeem(const std::string& secret, std::string_view host);

  // Voids the account's ticket, and forgives the failures to log in to it.
  void OnChanged(const Account& account);

  // In a cluster, the limits count what happens on every node.
  void Hear(const proto::LobbyNote& note);

 private:
  struct Ticket {
    const Account* account;
    Time expires;
  };

  absl::Status Create(const Credentials& credentials, const Verdict& verdict);
  absl::Status LogIn(const Credentials& credentials, const Verdict& verdict);
  absl::StatusOr<const Account*> LogInByToken(const Credentials& credentials);
  absl::Status CheckIsFree(const std::string& name) const;
  absl::Status CheckIsFit(const std::string& password) const;
  absl::Status CheckIsReady() const;
  // `fits` is what came of trying a password against `hash`.
  absl::Status Judge(const Account& account, const std::string& host, const std::string& hash,
                     const absl::StatusOr<bool>& fits);
  // For both, the account is null if the name is nobody's.
  absl::Status CheckMayTry(const Account* account, const std::string& host) const;
  absl::Status Fail(const Account* account, const std::string& host);

  // Has every node count it, this one at once.
  void Count(const proto::LobbyNote& note);
  absl::Status Refusal(std::string_view key, Phrasebook::Values values = {},
                       absl::StatusCode code = absl::StatusCode::kFailedPrecondition) const;

  void Answer(Verdict verdict, absl::StatusOr<const Account*> outcome);
  void AnswerWhenDurable(Verdict verdict, const Account& account);
  // Runs `work` on the hashing thread, and what that returns on this one.
  void Hash(std::function<std::function<void()>()> work);
  Time now() const;

  Node& node_;
  const RealmState& realm_;
  const std::shared_ptr<Port> home_;
  const std::shared_ptr<Port> hasher_;
  Accounts& accounts_;
  Moderator* moderator_ = nullptr;
  const HashCost cost_;
  Tokens tokens_;
  size_t hashing_ = 0;

  Throttle creations_by_host_;
  Throttle failures_by_host_;
  Throttle failures_by_account_;
  // The host from which each account last got in. Strangers' failures do not lock that one out.
  absl::flat_hash_map<const Account*, std::string> homes_;
  std::map<std::string, Ticket> tickets_;
};

}  // namespace realmkeep::players
