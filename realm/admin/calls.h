#pragma once

// Ways for a thread that may wait, such as an admin's, to have something done and learn the result.

#include <absl/functional/function_ref.h>

#include "realm/core.h"

namespace realmkeep {

// Waits for a request such as Realm::Stop to be durable or refused.
absl::Status Await(absl::FunctionRef<void(Realm::Done)> request);

// The same, but it does not wait for storage that is failing.
absl::Status AwaitChange(RealmCore& realm, absl::FunctionRef<void(Realm::Done)> request);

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
