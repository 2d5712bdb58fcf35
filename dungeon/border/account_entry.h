#pragma once

#include <cstdint>
#include <string>

#include "base/ids.h"

namespace realmkeep {

// What a dungeon may know of an account.
struct AccountEntry {
  std::string name;
  ObjectId character;
  // A command::Role.
  uint8_t role = 0;
  bool online = false;
};

}  // namespace realmkeep
