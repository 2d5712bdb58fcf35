#pragma once

// Protobuf serializes two kinds of state that it then refuses to parse: a `string` that is not
// UTF-8, and messages nested too deep. A handler can write either, and neither may reach a save.

#include <memory>

#include "dungeon/schema/registry.h"

namespace realmkeep {

// A copy of `state` with U+FFFD for each bad byte, and without what lies too deep. Null if there
// is nothing to mend.
std::unique_ptr<Message> MendedCopy(const Message& state);

}  // namespace realmkeep
