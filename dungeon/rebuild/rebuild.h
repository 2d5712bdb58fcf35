#pragma once

// Applies an edited file to a dungeon that has been played in: a three-way merge of what was built,
// what the file now says, and what is there. docs/cli.md has the rules.

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <cstddef>
#include <optional>

#include "dungeon/core.h"
#include "proto/commit.pb.h"

namespace realmkeep {

// It holds for the catalog that its builds were made with and for all later ones.
struct Revision {
  // From ReadBuild.
  const proto::Build& built;
  // From DescribePlan.
  const proto::Build& wanted;
  std::optional<Bounds> bounds;
  // An object that is new to the file is not made if one of its prototype is there already, and
  // stands for nothing else in the file. That one is the file's from now on.
  bool adopts = false;
};

// Counts of objects, contents included.
struct RebuildSummary {
  bool operator==(const RebuildSummary&) const = default;

  size_t added = 0;
  size_t removed = 0;
  size_t edited = 0;
  size_t moved = 0;
  size_t unchanged = 0;
  // The file's change was not made, as the object is destroyed or has left; as somebody carries or
  // has moved it; or as another object has its authored id.
  size_t gone = 0;
  size_t taken = 0;
  size_t skipped = 0;
  // Put on the ground from inside a removed object, and put on a free cell. Contents do not count.
  size_t spilled = 0;
  size_t displaced = 0;
  bool bounds_changed = false;
};

// Call it within an activation. It says in `record` what the dungeon has now built; or it refuses,
// and changes nothing.
absl::StatusOr<RebuildSummary> RebuildDungeon(DungeonCore& core, const Revision& revision,
                                              proto::Build& record);

// Does the same, and undoes it. It reserves no authored id, but asks whether each is free.
absl::StatusOr<RebuildSummary> RehearseRebuild(DungeonCore& core, const Revision& revision,
                                               absl::FunctionRef<bool(ObjectId)> is_free);

}  // namespace realmkeep
