#pragma once

#include <memory>

#include "dungeon/script/program.h"
#include "realm/world/source/files.h"

namespace realmkeep::world {

// Compiles scripts/, and adds the properties and the logic that it declares.
std::shared_ptr<const script::Program> ReadScripts(source::Files& files, PropertyRegistry& registry,
                                                   Logic& logic);

}  // namespace realmkeep::world
