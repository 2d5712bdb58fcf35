#pragma once

#include "dungeon/core.h"
#include "proto/object.pb.h"

namespace realmkeep::rebuild {

bool HaveSameOverrides(const proto::Object& a, const proto::Object& b);

// Makes to a live object the edit that turned the overrides of `before` into those of `after`. A
// field that the edit leaves alone keeps what play has made of it, and one that is no longer
// overridden follows the prototype again.
void EditOverrides(DungeonCore& core, Slot slot, const proto::Object& before,
                   const proto::Object& after);

}  // namespace realmkeep::rebuild
