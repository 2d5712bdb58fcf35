#pragma once

#include <memory>

#include "dungeon/script/program.h"
#include "realm/world/source/files.h"

namespace realmkeep::world {

// Compiles scripts/, and adds the properties and the services that it defines.
std::shared_ptr<const script::Program> ReadScripts(source::Files& files, PropertyRegistry& registry,
                                                   std::vector<Service>& services);

}  // namespace realmkeep::world
