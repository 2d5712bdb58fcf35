#pragma once

#include <absl/status/status.h>

#include <map>
#include <string>

#include "dungeon/border/account_entry.h"
#include "proto/account.pb.h"
#include "realm/control/registrar_parts.h"
#include "realm/store/saved_realm.h"

namespace realmkeep {

using RecordChange = proto::Petition::Changes::Change;

// What dungeons are shown of an account, as one that is not playing.
AccountEntry EntryFor(const proto::Account& account);

// What a record comes to if a lobby's change is applied to `present`, which that lobby may not have
// known. Without a value, there is no such record. Of an account, only what the change touches is
// changed, so lobbies on two nodes undo nothing of each other's. A change may be applied twice.
proto::Record Merge(const proto::Record& present, const RecordChange& change);

// The part of the registrar that alone writes a cluster's accounts and bans.
class AccountBook {
 public:
  explicit AccountBook(const RegistrarParts& parts) : parts_(parts) {}

  absl::Status Load(const SavedRealm& saved);

  // They have their place in the journal on return.
  void Apply(const proto::Petition::Changes& changes);

  // Whether that login of the account is its latest, and its player is still there.
  bool IsPlaying(const std::string& name, uint64_t login) const;

 private:
  const RegistrarParts& parts_;
  std::map<std::string, proto::Record> accounts_;
};

}  // namespace realmkeep
