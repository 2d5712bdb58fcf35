#include "realm/players/accounts.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/check.h"
#include "base/status.h"
#include "dungeon/command/words.h"
#include "dungeon/objects/character.h"
#include "proto/serialized.h"
#include "realm/directory/realm_directory.h"
#include "realm/host/node.h"
#include "realm/players/record_writer.h"
#include "realm/store/saved_realm.h"

namespace realmkeep::players {

absl::StatusOr<Accounts> Accounts::Load(Node& node, RealmDirectory& directory,
                                        RecordWriter& writer) {
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(*node.store));
  Accounts accounts(node, directory, writer);
  RK_RETURN_IF_ERROR(saved.VisitRecords(proto::Record::ACCOUNT, [&](const proto::Record& record) {
    Account account;
    if (!account.ParseFromString(record.value())) return Damaged("an account is unreadable");
    accounts.Keep(account);
    return absl::OkStatus();
  }));
  return accounts;
}

const Account* Accounts::Find(std::string_view name) const {
  const auto found = by_name_.find(command::Lower(name));
  return found != by_name_.end() ? &found->second : nullptr;
}

const Account& Accounts::Add(const std::string& name, std::string password_hash) {
  const ObjectId character = ObjectId::Mint(kBirthplaceOfCharacters, node_.boot, minted_++);
  Account account;
  account.set_name(name);
  account.set_password_hash(std::move(password_hash));
  account.set_character_high(character.high);
  account.set_character_low(character.low);
  account.set_is_new(true);
  Replace(account);
  return *Find(name);
}

void Accounts::Replace(const Account& account) {
  Write(command::Lower(account.name()), &account);
  Keep(account);
  const std::optional<AccountEntry> before = directory_.AccountOf(CharacterOf(account));
  SetOnline(account, before && before->online);
}

void Accounts::Remove(const Account& account) {
  Write(command::Lower(account.name()), nullptr);
  Drop(account);
  if (!node_.is_in_cluster()) directory_.RemoveAccount(CharacterOf(account));
}

void Accounts::Write(const std::string& key, const Account* after) {
  proto::Record record;
  record.set_kind(proto::Record::ACCOUNT);
  record.set_key(key);
  if (after != nullptr) record.set_value(Serialized(*after));
  const Account* const before = Find(key);
  writer_.Write(before != nullptr ? std::optional(Serialized(*before)) : std::nullopt,
                std::move(record));
}

void Accounts::WhenSaved(std::function<void()> callback) { writer_.WhenSaved(std::move(callback)); }

const Account& Accounts::Keep(const Account& account) {
  if (account.login().is_playing()) {
    playing_.insert(account.name());
  } else {
    playing_.erase(account.name());
  }
  return by_name_[command::Lower(account.name())] = account;
}

const Account* Accounts::DisplacedBy(const proto::Record& record) const {
  const Account* const known = Find(record.key());
  Account account;
  RK_CHECK(account.ParseFromString(record.value()));
  return known != nullptr && CharacterOf(*known) != CharacterOf(account) ? known : nullptr;
}

void Accounts::Drop(const Account& account) {
  playing_.erase(account.name());
  removed_.push_back(by_name_.extract(command::Lower(account.name())));
}

const Account& Accounts::Absorb(const proto::Record& record) {
  Account account;
  RK_CHECK(account.ParseFromString(record.value()));
  return Keep(account);
}

void Accounts::SetOnline(const Account& account, bool online) {
  if (node_.is_in_cluster()) return;
  AccountEntry entry = EntryFor(account);
  entry.online = online;
  directory_.PutAccount(entry);
}

}  // namespace realmkeep::players
