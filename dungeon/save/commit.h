#pragma once

// A dungeon's share of a commit. Call these between activations.

#include <span>

#include "dungeon/core.h"
#include "proto/commit.pb.h"

namespace realmkeep {

// Adds all that changed since the last cut. The bounds and the title are due after a build or a
// rebuild.
void CutCommit(DungeonCore& core, const TimeBase& time, bool with_bounds, proto::Commit& commit);

// Adds the objects in these slots as they are now, each with all of its stores, and all that is not
// of an object. It leaves the next cut as it would have been.
void CopyToCommit(const DungeonCore& core, const TimeBase& time, std::span<const Slot> slots,
                  bool with_bounds, proto::Commit& commit);
// The same for all of the dungeon, which gives a folded commit.
void TakeSnapshot(const DungeonCore& core, const TimeBase& time, proto::Commit& commit);

// Leaves out the objects that later ones supersede, and the empty slots. The rest go by slot.
// Their stores are folded too.
absl::Status FoldObjects(proto::Commit& commit);

// Fills an empty dungeon from a folded commit. It raises no events, and nothing becomes dirty.
absl::Status LoadCommit(DungeonCore& core, const TimeBase& time, const proto::Commit& commit);

// Tells a loaded dungeon's objects how their prototypes were edited while it was not running. Call
// it within the first activation, and within the first after SwapCatalog.
void CatchUpWithCatalog(DungeonCore& core);
// Whether that has anything to do.
bool IsBehindCatalog(const DungeonCore& core);

void SetBounds(const std::optional<Bounds>& bounds, proto::Commit::Bounds& field);
std::optional<Bounds> BoundsOf(const proto::Commit::Bounds& field);

}  // namespace realmkeep
