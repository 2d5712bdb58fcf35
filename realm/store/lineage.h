#pragma once

#include <cstdint>

#include "realm/store/saved_realm.h"

namespace realmkeep {

enum class Kinship : uint8_t { kSame, kUnrelated, kUnknown };

// Whether two saves, of any version, descend from one first boot. It is unknown if they have no
// dungeon in common that can be read.
Kinship KinshipOf(const SavedRealm& a, const SavedRealm& b);

}  // namespace realmkeep
