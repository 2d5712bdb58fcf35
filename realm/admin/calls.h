#pragma once

// Ways for a thread that may wait, such as an admin's, to have something done and learn the result.

#include <absl/functional/function_ref.h>

#include "realm/core.h"

namespace realmkeep {

// Waits for a request such as Realm::Stop to be durable or refused.
absl::Status Await(absl::FunctionRef<void(Realm::Done)> request);

// The same, but it does not wait for storage that is failing, or ask on a node that is paused.
absl::Status AwaitChange(RealmCore& realm, absl::FunctionRef<void(Realm::Done)> request);

// The same for a petition. One that `is_change` is as for AwaitChange.
Reply::Result AskRegistrar(RealmCore& realm, const proto::Petition& petition, bool is_change);

// In a cluster, these wait briefly until this node knows what another may just have done, and then
// also how all are doing.
void CatchUp(RealmCore& realm);
void Canvass(RealmCore& realm);

// Where the directory points, by a reading that is as new as this call.
absl::StatusOr<DungeonId> Locate(RealmCore& realm, ObjectId id);

enum class Access : uint8_t {
  // A stopped dungeon or a parked object is shown as it was saved.
  kLook,
  // The same, and returns once what was seen is durable.
  kLookAndSave,
  // Needs a running dungeon, also for a parked object, and healthy storage. It returns once the
  // change is durable.
  kChange,
};

// Has a dungeon carry out a verb, as one activation.
Reply::Result AskDungeon(RealmCore& realm, std::string_view dungeon, Access access,
                         proto::AdminVerb verb);

// The same, wherever the object is. It follows a traveller until that arrives.
Reply::Result AskAbout(RealmCore& realm, ObjectId id, Access access, proto::AdminVerb verb);

}  // namespace realmkeep
