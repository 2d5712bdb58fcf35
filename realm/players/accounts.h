#pragma once

#include <absl/status/statusor.h>

#include <list>
#include <map>
#include <string>
#include <string_view>

#include "base/ids.h"
#include "proto/account.pb.h"

namespace realmkeep {
class RealmDirectory;
struct Node;
}  // namespace realmkeep

namespace realmkeep::players {

using proto::Account;

inline ObjectId CharacterOf(const Account& account) {
  return {account.character_high(), account.character_low()};
}

// ASCII only, so that no name can pass for another, or for anything but a name.
bool IsAccountName(std::string_view name);

// Every account of a realm, kept as records of its journal. Names are told apart without regard to
// case. It belongs to the lobby's thread. An account stays at its address for good, even once it
// has been removed.
class Accounts {
 public:
  using ByName = std::map<std::string, Account>;

  // It waits for the disk.
  static absl::StatusOr<Accounts> Load(Node& node, RealmDirectory& directory);

  // Null if there is none.
  const Account* Find(std::string_view name) const;

  // By name, in lower case.
  const ByName& all() const { return by_name_; }

  // With these three, the record has its place in the journal on return.
  const Account& Add(const std::string& name, std::string password_hash);
  void Replace(const Account& account);
  void Remove(const Account& account);
  // Only for the copy in the directory, which dungeons read.
  void SetOnline(const Account& account, bool online);

 private:
  Accounts(Node& node, RealmDirectory& directory) : node_(node), directory_(directory) {}

  void Write(const std::string& key, const Account* account);

  Node& node_;
  RealmDirectory& directory_;
  ByName by_name_;
  // A connection or a hash that is under way may still point to one.
  std::list<ByName::node_type> removed_;
  // How many characters' ids this boot has minted.
  uint64_t minted_ = 0;
};

}  // namespace realmkeep::players
