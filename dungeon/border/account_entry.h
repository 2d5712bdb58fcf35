#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/ids.h"

namespace realmkeep {

// What a dungeon may know of an account.
struct AccountEntry {
  bool operator==(const AccountEntry&) const = default;

  std::string name;
  ObjectId character;
  // A command::Role.
  uint8_t role = 0;
  bool online = false;
  // In milliseconds since 1970.
  int64_t muted_until_ms = 0;
  // The characters whom it does not want to hear from.
  std::vector<ObjectId> ignored;
  // Like `muted_until_ms`, and INT64_MAX for good.
  int64_t banned_until_ms = 0;
};

}  // namespace realmkeep
