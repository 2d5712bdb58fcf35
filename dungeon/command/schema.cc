#include "dungeon/command/schema.h"

namespace realmkeep::command {

void DescribeCommands(const Catalog&, protocol::Schema&) {}

}  // namespace realmkeep::command
