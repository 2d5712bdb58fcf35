#pragma once

#include <vector>

#include "realm/world/draft.h"

namespace realmkeep::world {

// Reads a dungeon file's `light`, `tile_size`, [[image_layer]] and [[neighbour]].
void ReadEnvironment(const source::Element& root, Drafter& drafter, std::vector<Joint>& joints);

}  // namespace realmkeep::world
