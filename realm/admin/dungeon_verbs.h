#pragma once

// The part of each admin's verb that runs inside a dungeon, live or saved.

#include <string_view>

#include "dungeon/core.h"
#include "task/post/input.h"

namespace realmkeep {

// See AdminVerbs. The object that `input` is about must be here.
void ApplyAdminVerb(DungeonCore& core, const proto::Input& input, Reply::Result& result);

// An id as an admin wrote it.
absl::StatusOr<ObjectId> ParseId(std::string_view text);

}  // namespace realmkeep
