#pragma once

#include "dungeon/property.h"
#include "proto/properties.pb.h"

namespace realmkeep::kit {

// The way that a creature looks, which is that of its last step.
class Facing : public Property<proto::Facing> {
 public:
  static absl::Status Validate(const State& state);
  static void OnMoved(Self self, const Moved& move);
};

// Turns a creature that has a Facing as a step between these cells would. A diagonal one turns it
// east or west.
void Face(GameObject creature, Position from, Position to);

}  // namespace realmkeep::kit
