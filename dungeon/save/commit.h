#pragma once

// A dungeon's share of a commit. Call these between activations.

#include "dungeon/core.h"
#include "proto/commit.pb.h"

namespace realmkeep {

// Adds all that changed since the last cut. The bounds and the title are due after a build or a
// rebuild.
void CutCommit(DungeonCore& core, const TimeBase& time, bool with_bounds, proto::Commit& commit);

// Leaves out the objects that later ones supersede, and the empty slots. The rest go by slot.
// Their stores are folded too.
absl::Status FoldObjects(proto::Commit& commit);

// Fills an empty dungeon from a folded commit. It raises no events, and nothing becomes dirty.
absl::Status LoadCommit(DungeonCore& core, const TimeBase& time, const proto::Commit& commit);

// Tells a loaded dungeon's objects how their prototypes were edited while it was not running. Call
// it within the first activation, and within the first after SwapCatalog.
void CatchUpWithCatalog(DungeonCore& core);

void SetBounds(const std::optional<Bounds>& bounds, proto::Commit::Bounds& field);
std::optional<Bounds> BoundsOf(const proto::Commit::Bounds& field);

}  // namespace realmkeep
