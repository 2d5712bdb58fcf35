#pragma once

#include "dungeon/core.h"
#include "proto/debug.pb.h"

namespace realmkeep::script {

// Runs a developer's chunk as a handler is run, and undoes it unless it is to be committed. An
// expression gives its values. Call it within an activation.
proto::admin::EvalReply Evaluate(DungeonCore& core, const proto::admin::EvalRequest& request);

}  // namespace realmkeep::script
