#pragma once

#include "dungeon/core.h"
#include "dungeon/ghost/field_filter.h"

namespace realmkeep::ghost {

// What a client is told of a dungeon as a scene begins, but for its own sight.
protocol::Setting SettingOf(const DungeonCore& core, const FieldFilter& field_filter);

}  // namespace realmkeep::ghost
