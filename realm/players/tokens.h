#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "realm/players/accounts.h"
#include "realm/telemetry/telemetry.h"

namespace realmkeep::players {

// Secrets that stand in for a password, one for each browser that has logged in. An account keeps
// only their digests, so they outlast a restart and a stolen backup gives none away. It belongs to
// the lobby's thread.
class Tokens {
 public:
  // A token is void once it has gone unused for `life`.
  Tokens(Accounts& accounts, const Telemetry& telemetry, std::chrono::days life)
      : accounts_(accounts), telemetry_(telemetry), life_(life) {}

  // Empty if the realm gives none. It may take the place of the least recently used.
  std::string Issue(const Account& account);

  bool IsValid(const Account& account, std::string_view token) const;
  // Starts the life of a valid one anew.
  void Renew(const Account& account, std::string_view token);
  void Revoke(const Account& account, std::string_view token);

 private:
  // Null if there is none.
  static const Account::Token* Find(const Account& account, std::string_view token);
  void Keep(Account account, std::string_view token);
  int64_t NowMs() const;

  Accounts& accounts_;
  const Telemetry& telemetry_;
  const std::chrono::days life_;
};

}  // namespace realmkeep::players
