#include "realm/players/tokens.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "realm/players/passwords.h"

namespace realmkeep::players {
namespace {

constexpr size_t kTokenBytes = 32;

// A renewal that would gain less is skipped, so that a storm of logins writes nothing.
constexpr Milliseconds kLeastRenewal = std::chrono::hours(1);

Account Without(Account account, std::string_view token) {
  auto& tokens = *account.mutable_tokens();
  const auto found = std::ranges::find(tokens, Digest(token), &Account::Token::hash);
  if (found != tokens.end()) tokens.erase(found);
  return account;
}

}  // namespace

std::string Tokens::Issue(const Account& account) {
  if (life_.count() == 0) return "";
  std::string token = RandomBytes(kTokenBytes);
  Keep(account, token);
  return token;
}

// A shorter life in the settings also shortens those that were issued before.
bool Tokens::IsValid(const Account& account, std::string_view token) const {
  const Account::Token* const kept = Find(account, token);
  return kept != nullptr && NowMs() < kept->used_ms() + Milliseconds(life_).count();
}

void Tokens::Renew(const Account& account, std::string_view token) {
  const Account::Token* const kept = Find(account, token);
  const bool is_latest = kept == &*account.tokens().rbegin();
  if (is_latest && NowMs() < kept->used_ms() + kLeastRenewal.count()) return;
  Keep(Without(account, token), token);
}

void Tokens::Revoke(const Account& account, std::string_view token) {
  if (Find(account, token) != nullptr) accounts_.Replace(Without(account, token));
}

const Account::Token* Tokens::Find(const Account& account, std::string_view token) {
  const auto found = std::ranges::find(account.tokens(), Digest(token), &Account::Token::hash);
  return found != account.tokens().end() ? &*found : nullptr;
}

void Tokens::Keep(Account account, std::string_view token) {
  auto& tokens = *account.mutable_tokens();
  if (std::cmp_greater_equal(tokens.size(), limits::kMaxTokens)) tokens.erase(tokens.begin());
  Account::Token& kept = *tokens.Add();
  kept.set_hash(Digest(token));
  kept.set_used_ms(NowMs());
  accounts_.Replace(account);
}

int64_t Tokens::NowMs() const { return telemetry_.UnixMs(telemetry_.clock.Now()); }

}  // namespace realmkeep::players
