#pragma once

#include <string>

#include "proto/recording.pb.h"
#include "realm/host/node.h"

namespace realmkeep::replay {

// Does what a running dungeon did for that trigger, within an activation. A timer, a reload and
// what is unrecordable are not for it. If the state has come to differ, it passes over a trigger
// that no longer makes sense, such as the command of a character who is not there. `result` must
// outlast the activation.
void Reenact(DungeonCore& core, const proto::Trigger& trigger, const AdminVerbs& verbs,
             Reply::Result& result);

// As in `the command "take key" of Ann 1f2e...`. Call it before the activation.
std::string Describe(const DungeonCore& core, const proto::Trigger& trigger);

}  // namespace realmkeep::replay
