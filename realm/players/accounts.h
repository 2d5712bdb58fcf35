#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <list>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "base/ids.h"
#include "proto/account.pb.h"
#include "proto/commit.pb.h"

namespace realmkeep {
class RealmDirectory;
struct Node;
}  // namespace realmkeep

namespace realmkeep::players {

class RecordWriter;
using proto::Account;

inline ObjectId CharacterOf(const Account& account) {
  return {account.character_high(), account.character_low()};
}

// From a linked realm. Its name is as in "ann@hollow", which no other account's can be.
inline bool IsGuest(const Account& account) { return account.has_home(); }

// Every account of a realm, kept as records of its journal. Names are told apart without regard to
// case. It belongs to the lobby's thread. An account stays at its address for good, even once it
// has been removed.
class Accounts {
 public:
  using ByName = std::map<std::string, Account>;

  // It waits for the disk.
  static absl::StatusOr<Accounts> Load(Node& node, RealmDirectory& directory, RecordWriter& writer);

  // Null if there is none.
  const Account* Find(std::string_view name) const;

  // By name, in lower case.
  const ByName& all() const { return by_name_; }

  // These three count at once. See WhenSaved.
  const Account& Add(const std::string& name, std::string password_hash);
  void Replace(const Account& account);
  void Remove(const Account& account);

  // On this thread, once all changes so far are durable. In a cluster, another node may turn out to
  // have been first to add a name, and then Find gives another account.
  void WhenSaved(std::function<void()> callback);

  // For a cluster: takes what a record has come to. An account that is no more goes first.
  const Account* DisplacedBy(const proto::Record& record) const;
  void Drop(const Account& account);
  const Account& Absorb(const proto::Record& record);
  // The names of those who play on any node.
  const std::set<std::string, std::less<>>& playing() const { return playing_; }
  // Only for the copy in the directory, which dungeons read. In a cluster, that follows what is
  // saved.
  void SetOnline(const Account& account, bool online);

 private:
  Accounts(Node& node, RealmDirectory& directory, RecordWriter& writer)
      : node_(node), directory_(directory), writer_(writer) {}

  void Write(const std::string& key, const Account* after);
  const Account& Keep(const Account& account);

  Node& node_;
  RealmDirectory& directory_;
  RecordWriter& writer_;
  ByName by_name_;
  std::set<std::string, std::less<>> playing_;
  // A connection or a hash that is under way may still point to one.
  std::list<ByName::node_type> removed_;
  // How many characters' ids this boot has minted.
  uint64_t minted_ = 0;
};

}  // namespace realmkeep::players
