#pragma once

// The work of those activations that are more than one call into the dungeon. A running dungeon and
// a replay both do it, so it uses nothing but the core. Call each within an activation.

#include <absl/status/statusor.h>

#include "dungeon/core.h"
#include "dungeon/rebuild/rebuild.h"
#include "proto/input.pb.h"

namespace realmkeep {

// For an Input of that kind.
void HearBroadcast(DungeonCore& core, const proto::Input& input);
void HearPrivateDungeonAnswer(DungeonCore& core, const proto::Input& input);
absl::Status InspectTraveller(DungeonCore& core, const proto::Input& input);
void SurrenderObject(DungeonCore& core, const proto::Input& input);

Revision RevisionOf(const proto::Input::Rebuild& rebuild);
// For one that is no dry run. It fills in what the dungeon has now built.
absl::StatusOr<RebuildSummary> ApplyRebuild(DungeonCore& core, const proto::Input::Rebuild& rebuild,
                                            proto::Build& built);

absl::Status MakeCharacter(DungeonCore& core, const proto::NewCharacter& wanted);
void LogIn(DungeonCore& core, ObjectId character);
// Parks it. Any other character that it holds stays in play.
void LogOut(DungeonCore& core, Slot character);
// Parks every character in the dungeon, each on its own.
void ParkCharacters(DungeonCore& core, bool are_logging_out);

}  // namespace realmkeep
