#pragma once

#include <memory>

#include "dungeon/script/program.h"
#include "realm/world/source/files.h"

namespace realmkeep::world {

// Compiles scripts/, and adds the properties that it defines to `registry`.
std::shared_ptr<const script::Program> ReadScripts(source::Files& files,
                                                   PropertyRegistry& registry);

}  // namespace realmkeep::world
