#pragma once

#include "realm/world/source/assets.h"
#include "realm/world/source/files.h"

namespace realmkeep::world {

// Warns of each string in a script that is the whole path of an asset that would not be served.
void CheckAssetsOfScript(const source::File& script, source::AssetChecker& assets,
                         source::Report& report);

}  // namespace realmkeep::world
