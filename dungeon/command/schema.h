#pragma once

#include "dungeon/schema/catalog.h"
#include "proto/protocol.pb.h"

namespace realmkeep::command {

// Adds the commands that the world declares. Any thread may call it.
void DescribeCommands(const Catalog& catalog, protocol::Schema& schema);

}  // namespace realmkeep::command
