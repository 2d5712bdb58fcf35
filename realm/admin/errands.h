#pragma once

// Ways for a thread that may wait, such as an admin's, to have something done and learn the result.

#include <absl/functional/function_ref.h>

#include "dungeon/core.h"
#include "realm/core.h"

namespace realmkeep {

// Waits for a request such as Realm::Stop to be durable or refused.
absl::Status Await(absl::FunctionRef<void(Realm::Done)> request);

// The same, but it does not wait for storage that is failing.
absl::Status AwaitChange(RealmCore& realm, absl::FunctionRef<void(Realm::Done)> request);

enum class Errand : uint8_t {
  // A stopped dungeon or a parked object is shown as it was saved.
  kLook,
  // The same, and returns once what was seen is durable.
  kLookAndSave,
  // Needs a running dungeon and healthy storage, and returns once the change is durable.
  kChange,
};

// Runs `work` in a dungeon, as one activation. It is not running any more when this returns, so it
// may refer to the caller's variables.
absl::Status InDungeon(RealmCore& realm, const Roster::Entry& dungeon, Errand errand,
                       absl::FunctionRef<absl::Status(DungeonCore&)> work);

// The same, wherever the object is. It follows a traveller until that arrives.
absl::Status WithObject(RealmCore& realm, ObjectId id, Errand errand,
                        absl::FunctionRef<absl::Status(DungeonCore&, Slot)> work);

}  // namespace realmkeep
