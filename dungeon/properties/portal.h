#pragma once

#include "dungeon/property.h"
#include "proto/properties.pb.h"

namespace realmkeep {

// Sends on whatever moves onto its cell from another.
class Portal : public Property<proto::Portal> {
 public:
  static absl::Status Validate(const State& state);
  static void OnMoved(Self self, const Moved& move);
};

// Gives its cell a name that portals can lead to.
class Marker : public Property<proto::Marker> {
 public:
  static Verdict OnFindLandmark(Self self, const FindLandmark& question) {
    return self->name() == question.name ? Verdict::kCancel : Verdict::kAllow;
  }
};

}  // namespace realmkeep
