#pragma once

#include <cstdint>
#include <vector>

#include "base/ids.h"
#include "base/time.h"

namespace realmkeep {

// The calls of scripts that overran their budget a moment ago. They are saved, as they decide the
// budget of later calls.
struct Overruns {
  struct Entry {
    // No function of any other version of the scripts has this number.
    uint64_t function = 0;
    ObjectId object;
    Time forgotten;
  };

  bool dirty() const { return changes != saved_changes; }

  // The oldest first.
  std::vector<Entry> entries;
  // Forgetting one when it is due is no change.
  uint64_t changes = 0;
  uint64_t saved_changes = 0;
};

}  // namespace realmkeep
