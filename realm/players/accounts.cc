#include "realm/players/accounts.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/status.h"
#include "dungeon/command/words.h"
#include "dungeon/objects/character.h"
#include "proto/id_bytes.h"
#include "proto/serialized.h"
#include "realm/directory/realm_directory.h"
#include "realm/host/node.h"
#include "realm/store/saved_realm.h"

namespace realmkeep::players {

bool IsAccountName(std::string_view name) {
  return !name.empty() && name.size() <= limits::kMaxAccountNameBytes &&
         absl::ascii_isalpha(name.front()) && std::ranges::all_of(name, [](char letter) {
           return absl::ascii_isalnum(letter) || letter == '_' || letter == '-';
         });
}

absl::StatusOr<Accounts> Accounts::Load(Node& node, RealmDirectory& directory) {
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(*node.store));
  Accounts accounts(node, directory);
  RK_RETURN_IF_ERROR(saved.VisitRecords(proto::Record::ACCOUNT, [&](const proto::Record& record) {
    const bool parses = accounts.by_name_[record.key()].ParseFromString(record.value());
    return parses ? absl::OkStatus() : Damaged("an account is unreadable");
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
  const std::string key = command::Lower(account.name());
  by_name_[key] = account;
  Write(key, &account);
  const std::optional<AccountEntry> before = directory_.AccountOf(CharacterOf(account));
  SetOnline(account, before && before->online);
}

void Accounts::Remove(const Account& account) {
  const std::string key = command::Lower(account.name());
  removed_.push_back(by_name_.extract(key));
  Write(key, nullptr);
  directory_.RemoveAccount(CharacterOf(account));
}

void Accounts::Write(const std::string& key, const Account* account) {
  proto::Record record;
  record.set_kind(proto::Record::ACCOUNT);
  record.set_key(key);
  if (account != nullptr) record.set_value(Serialized(*account));
  node_.journal.Append({.records = {std::move(record)}});
}

void Accounts::SetOnline(const Account& account, bool online) {
  AccountEntry entry{account.name(), CharacterOf(account), static_cast<uint8_t>(account.role()),
                     online, account.muted_until_ms()};
  for (const std::string& id : account.ignored()) entry.ignored.push_back(IdFromBytes(id));
  directory_.PutAccount(entry);
}

}  // namespace realmkeep::players
