#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "realm/control/realm_state.h"
#include "realm/players/accounts.h"
#include "realm/players/moderation/moderator.h"
#include "realm/players/passwords.h"
#include "realm/players/throttle.h"
#include "realm/world/settings.h"
#include "task/post/port.h"

namespace realmkeep::players {

struct Credentials {
  std::string name;
  std::string password;
  bool create = false;
  // Where they come from.
  std::string host;
};

// Decides who may come in. It belongs to the lobby's thread, and has passwords hashed on another.
class Authenticator {
 public:
  // A refusal is fit to show.
  using Verdict = std::function<void(const absl::StatusOr<const Account*>&)>;

  // `home` is the lobby's port.
  Authenticator(Node& node, const RealmState& realm, std::shared_ptr<Port> home, Accounts& accounts,
                const Settings::Limits& limits, HashCost cost);

  absl::Status Start(const Moderator& moderator);

  // It calls `verdict` once, on this thread, and never before it returns. A new account is durable
  // by then.
  void Admit(const Credentials& credentials, Verdict verdict);

  // A ticket works once, for a short while, and until its account gets another or is changed.
  std::string IssueTicket(const Account& account);
  absl::StatusOr<const Account*> Redeem(const std::string& secret);

  // Voids the account's ticket, and forgives the failures to log in to it.
  void OnChanged(const Account& account);

 private:
  struct Ticket {
    const Account* account;
    Time expires;
  };

  absl::Status Create(const Credentials& credentials, const Verdict& verdict);
  absl::Status LogIn(const Credentials& credentials, const Verdict& verdict);
  absl::Status CheckIsFree(const std::string& name) const;
  // For both, the account is null if the name is nobody's.
  absl::Status CheckMayTry(const Account* account, const std::string& host) const;
  absl::Status Fail(const Account* account, const std::string& host);

  absl::Status Refusal(std::string_view key, Phrasebook::Values values = {},
                       absl::StatusCode code = absl::StatusCode::kFailedPrecondition) const;

  // Runs `work` on the hashing thread, and what that returns on this one.
  void Hash(std::function<std::function<void()>()> work);
  Time now() const;

  Node& node_;
  const RealmState& realm_;
  const std::shared_ptr<Port> home_;
  const std::shared_ptr<Port> hasher_;
  Accounts& accounts_;
  const Moderator* moderator_ = nullptr;
  const HashCost cost_;
  size_t hashing_ = 0;

  Throttle creations_by_host_;
  Throttle failures_by_host_;
  Throttle failures_by_account_;
  // The host from which each account last got in. Strangers' failures do not lock that one out.
  absl::flat_hash_map<const Account*, std::string> homes_;
  std::map<std::string, Ticket> tickets_;
};

}  // namespace realmkeep::players
