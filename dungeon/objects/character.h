#pragma once

// A character is the object that an account plays. Its id says so, which no script can forge or
// take away, and which a dungeon can tell without asking anyone.

#include "base/ids.h"

namespace realmkeep {

// No dungeon has this id. So a character is a visitor wherever it is, and the directory has an
// entry for it for as long as it exists.
inline constexpr DungeonId kBirthplaceOfCharacters{UINT32_MAX - 1};

constexpr bool IsCharacter(ObjectId id) { return id.birthplace() == kBirthplaceOfCharacters; }

}  // namespace realmkeep
