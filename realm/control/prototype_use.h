#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <span>

#include "dungeon/schema/catalog.h"
#include "realm/store/saved_realm.h"

namespace realmkeep {

// Looks in every dungeon, running or not, and among travellers and parked objects, for instances of
// the prototypes with these numbers, which must rise. Invalid if there are any, with a line for
// each prototype that has some.
absl::Status CheckUnused(const SavedRealm& saved, const Catalog& catalog,
                         std::span<const uint32_t> prototypes, int threads);

}  // namespace realmkeep
