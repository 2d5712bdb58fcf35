#pragma once

#include "dungeon/property.h"
#include "proto/properties.pb.h"

namespace realmkeep::kit {

// Bars steps across some sides of its cell, as a fence does, or a ledge. It stops no sight, no
// reach, and no move of more than one cell.
class Barrier : public Property<proto::Barrier> {
 public:
  static absl::Status Validate(const State& state);
  static Verdict OnMoving(Self self, const Moving& move);
};

// For two cells that share a side. Either may lie in the ground ahead.
bool IsBarred(Dungeon& dungeon, Position from, Position to);

}  // namespace realmkeep::kit
