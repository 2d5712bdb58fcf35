#pragma once

#include "dungeon/property.h"
#include "proto/properties.pb.h"

namespace realmkeep::kit {

// Lets one object stand for many cells, as a shape on a Tiled map does.
class Area : public Property<proto::Area> {
 public:
  static absl::Status Validate(const State& state);
};

// Whether the cell is in the object's Area; or if it has none, is the one that it is on.
bool Covers(GameObject object, Position cell);

}  // namespace realmkeep::kit
