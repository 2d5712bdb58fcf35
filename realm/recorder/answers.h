#pragma once

// What a recording and its replay must agree on about proto::Answer.

#include <absl/container/flat_hash_map.h>

#include <array>
#include <optional>
#include <string>
#include <utility>

#include "dungeon/border/account_entry.h"
#include "proto/fields.h"
#include "proto/recording.pb.h"

namespace realmkeep {

using Question = proto::Answer::Question;

// How often one activation has asked each.
using QuestionCounts = std::array<uint32_t, proto::Answer::Question_ARRAYSIZE>;

// Whom an account is asked for by: a name, or else a character.
using AccountKey = std::pair<std::string, ObjectId>;
using KnownAccounts = absl::flat_hash_map<AccountKey, std::optional<AccountEntry>>;

inline void SetAccount(const AccountKey& key, const std::optional<AccountEntry>& entry,
                       proto::Answer& answer) {
  answer.set_name(key.first);
  SetId(key.second, *answer.mutable_character());
  if (!entry) return;
  proto::Answer::Account& account = *answer.mutable_account();
  account.set_name(entry->name);
  SetId(entry->character, *account.mutable_character());
  account.set_role(entry->role);
  account.set_online(entry->online);
  account.set_muted_until_ms(entry->muted_until_ms);
  for (const ObjectId id : entry->ignored) SetId(id, *account.add_ignored());
  account.set_banned_until_ms(entry->banned_until_ms);
}

inline AccountKey AccountKeyOf(const proto::Answer& answer) {
  return {answer.name(), IdOf(answer.character())};
}

inline std::optional<AccountEntry> AccountOf(const proto::Answer& answer) {
  if (!answer.has_account()) return std::nullopt;
  const proto::Answer::Account& account = answer.account();
  AccountEntry entry{.name = account.name(),
                     .character = IdOf(account.character()),
                     .role = static_cast<uint8_t>(account.role()),
                     .online = account.online(),
                     .muted_until_ms = account.muted_until_ms(),
                     .banned_until_ms = account.banned_until_ms()};
  for (const proto::Value::Id& id : account.ignored()) entry.ignored.push_back(IdOf(id));
  return entry;
}

}  // namespace realmkeep
