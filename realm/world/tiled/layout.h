#pragma once

#include <string>
#include <vector>

#include "realm/world/source/files.h"
#include "realm/world/tiled/geometry.h"

namespace realmkeep::tiled {

// A map, as a .world file places it.
struct PlacedMap {
  source::Location where;
  // From the world directory.
  std::string path;
  // In pixels.
  Point corner;
};

// The maps that the file lists, and those beside it that match its patterns.
std::vector<PlacedMap> ReadLayout(const source::File& file, source::Files& files);

}  // namespace realmkeep::tiled
