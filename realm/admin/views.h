#pragma once

// What an admin sees of a dungeon. Call these within an activation; they change nothing.

#include "dungeon/core.h"
#include "proto/admin.pb.h"

namespace realmkeep {

void ViewObject(DungeonCore& core, Slot slot, proto::admin::ObjectReply& reply);

absl::Status ViewMap(DungeonCore& core, const proto::admin::MapRequest& request,
                     proto::admin::MapReply& reply);

}  // namespace realmkeep
