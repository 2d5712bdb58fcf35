#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "dungeon/core.h"
#include "realm/store/saved_realm.h"

namespace realmkeep {

// Shows `look` every saved object exactly once, in dungeons that never run: each dungeon by name,
// then the travellers under their destinations, then the parked objects. With `only`, just those
// of that dungeon. It needs neither the authored files nor any property's code.
absl::Status VisitSaved(const SavedRealm& saved, const std::optional<std::string>& only,
                        const std::function<void(DungeonCore&)>& look);

// VisitSaved's objects as JSON Lines, holders before their contents. `write` gets whole lines.
absl::Status Dump(const SavedRealm& saved, const std::optional<std::string>& only,
                  const std::function<void(std::string_view lines)>& write);

}  // namespace realmkeep
