#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>

#include "base/json.h"
#include "dungeon/core.h"

namespace realmkeep {

// Writes objects as `dump` and `inspect` show them: one line of JSON each, with every field of
// every property at its effective value. Use one writer with one catalog.
class ObjectJson {
 public:
  // Appends the line, without its newline.
  void Write(const DungeonCore& core, Slot slot, std::string& out);

 private:
  // Most objects are their prototype and nothing more.
  absl::flat_hash_map<uint32_t, Json> by_prototype_;
};

}  // namespace realmkeep
