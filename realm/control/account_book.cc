#include "realm/control/account_book.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <utility>

#include "base/check.h"
#include "base/limits.h"
#include "proto/id_bytes.h"
#include "proto/serialized.h"
#include "realm/control/cluster.h"

namespace realmkeep {
namespace {

using proto::Account;

Account AccountIn(const std::string& bytes) {
  Account account;
  RK_CHECK(account.ParseFromString(bytes));
  return account;
}

// A name may have been deleted and taken again.
bool AreSameAccount(const Account& a, const Account& b) {
  return a.character_high() == b.character_high() && a.character_low() == b.character_low();
}

void MergeIgnored(const Account& before, const Account& after, Account& present) {
  const auto has = [](const Account& account, const std::string& id) {
    return std::ranges::count(account.ignored(), id) > 0;
  };
  auto& ignored = *present.mutable_ignored();
  const auto is_lifted = [&](const std::string& id) { return has(before, id) && !has(after, id); };
  ignored.erase(std::remove_if(ignored.begin(), ignored.end(), is_lifted), ignored.end());
  for (const std::string& id : after.ignored()) {
    if (!has(before, id) && !has(present, id)) present.add_ignored(id);
  }
}

// No token of the one is good for the other.
bool IsLoggedOutBetween(const Account& a, const Account& b) {
  return a.password_hash() != b.password_hash() || a.revocations() != b.revocations();
}

// No token outlives a new password or a revocation, or comes back by being renewed meanwhile.
void MergeTokens(const Account& before, const Account& after, Account& present) {
  auto& tokens = *present.mutable_tokens();
  const auto take_out = [&](const Account::Token& token) {
    const auto found = std::ranges::find(tokens, token.hash(), &Account::Token::hash);
    const bool was_there = found != tokens.end();
    if (was_there) tokens.erase(found);
    return was_there;
  };
  if (IsLoggedOutBetween(before, after)) tokens.Clear();
  for (const Account::Token& token : before.tokens()) {
    if (std::ranges::count(after.tokens(), token.hash(), &Account::Token::hash) == 0)
      take_out(token);
  }
  if (IsLoggedOutBetween(after, present)) return;
  for (const Account::Token& token : after.tokens()) {
    const auto known = std::ranges::find(before.tokens(), token.hash(), &Account::Token::hash);
    const bool is_new = known == before.tokens().end();
    if (!is_new && known->used_ms() == token.used_ms()) continue;
    if (take_out(token) || is_new) *tokens.Add() = token;
  }
  tokens.DeleteSubrange(0, std::max(tokens.size() - static_cast<int>(limits::kMaxTokens), 0));
}

// A lobby asks for a new login by raising the number. It can end only its own node's.
void MergeLogin(const Account::Login& before, const Account::Login& after, Account& present) {
  const bool is_new = after.number() > before.number();
  const bool ends =
      before.is_playing() && !after.is_playing() && after.node() == present.login().node();
  if (!is_new && !ends) return;
  const uint64_t number = present.login().number() + (is_new ? 1 : 0);
  *present.mutable_login() = after;
  present.mutable_login()->set_number(number);
}

void MergeAccount(const Account& before, const Account& after, Account& present) {
  const auto differs = [&](auto field) { return (before.*field)() != (after.*field)(); };
  if (differs(&Account::password_hash)) present.set_password_hash(after.password_hash());
  if (differs(&Account::role)) present.set_role(after.role());
  if (differs(&Account::banned) || differs(&Account::banned_until_ms) ||
      differs(&Account::ban_reason)) {
    present.set_banned(after.banned());
    present.set_banned_until_ms(after.banned_until_ms());
    present.set_ban_reason(after.ban_reason());
  }
  if (differs(&Account::muted_until_ms)) present.set_muted_until_ms(after.muted_until_ms());
  if (differs(&Account::is_new)) present.set_is_new(after.is_new());
  if (after.revocations() > present.revocations()) present.set_revocations(after.revocations());
  if (after.is_erased()) present.set_is_erased(true);
  MergeIgnored(before, after, present);
  MergeTokens(before, after, present);
  MergeLogin(before.login(), after.login(), present);
}

}  // namespace

AccountEntry EntryFor(const Account& account) {
  AccountEntry entry{.name = account.name(),
                     .character = {account.character_high(), account.character_low()},
                     .role = static_cast<uint8_t>(account.role()),
                     .muted_until_ms = account.muted_until_ms()};
  if (account.banned())
    entry.banned_until_ms = account.banned_until_ms() != 0 ? account.banned_until_ms() : INT64_MAX;
  for (const std::string& id : account.ignored()) entry.ignored.push_back(IdFromBytes(id));
  return entry;
}

proto::Record Merge(const proto::Record& present, const RecordChange& change) {
  proto::Record result = change.after();
  if (result.kind() != proto::Record::ACCOUNT) return result;
  if (!present.has_value()) {
    if (change.has_before()) result.clear_value();
    return result;
  }
  Account account = AccountIn(present.value());
  const Account before = AccountIn(change.before());
  if (!change.has_before() || !AreSameAccount(before, account)) return present;
  if (!result.has_value()) return result;
  MergeAccount(before, AccountIn(result.value()), account);
  result.set_value(Serialized(account));
  return result;
}

absl::Status AccountBook::Load(const SavedRealm& saved) {
  return saved.VisitRecords(proto::Record::ACCOUNT, [this](const proto::Record& record) {
    accounts_[record.key()] = record;
    return absl::OkStatus();
  });
}

void AccountBook::Apply(const proto::Petition::Changes& changes) {
  Journal::Entry entry;
  for (const RecordChange& change : changes.changes()) {
    const std::string& key = change.after().key();
    if (change.after().kind() != proto::Record::ACCOUNT) {
      entry.records.push_back(change.after());
      continue;
    }
    entry.records.push_back(accounts_[key] = Merge(accounts_[key], change));
    if (!entry.records.back().has_value()) accounts_.erase(key);
  }
  parts_.journal.Append(std::move(entry));
}

bool AccountBook::IsPlaying(const std::string& name, uint64_t login) const {
  const auto found = accounts_.find(absl::AsciiStrToLower(name));
  if (found == accounts_.end()) return false;
  const Account::Login latest = AccountIn(found->second.value()).login();
  return latest.number() == login && latest.is_playing() &&
         parts_.realm.cluster->IsLive(latest.node());
}

}  // namespace realmkeep
