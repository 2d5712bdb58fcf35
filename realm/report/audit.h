#pragma once

#include <functional>
#include <vector>

#include "base/ids.h"
#include "realm/store/saved_realm.h"

namespace realmkeep {

// What a sound saved realm holds.
struct Audit {
  size_t dungeons = 0;
  // Of every object, travellers and parked ones included; sorted.
  std::vector<ObjectId> ids;
};

using AuditProgress = std::function<void(size_t dungeons_done, size_t total)>;

// Checks that a cut is a whole world: every checksum matches, every dungeon loads, every object is
// reached from a cell, and every id stands exactly once. The first fault is a DataLoss that names
// it. Whether anything is missing is for the caller to tell, from the ids.
absl::StatusOr<Audit> AuditRealm(const SavedRealm& saved, const AuditProgress& progress = nullptr);

}  // namespace realmkeep
