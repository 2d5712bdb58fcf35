#pragma once

#include <absl/status/status.h>

#include <utility>

#include "dungeon/save/build_record.h"
#include "realm/host/hosted_dungeon.h"

namespace realmkeep {

// Clears a dungeon that is being retired of its visitors. Only that dungeon's thread may touch it.
class Eviction {
 public:
  Eviction(Natives natives, Destination exit)
      : natives_(std::move(natives)), exit_(std::move(exit)) {}

  // Sends every outermost visitor to the exit in one activation.
  void Sweep(HostedDungeon& dungeon);

  // Whether the last sweep found none, or the exit has refused them for good.
  bool over() const { return !found_any_ || !failure_.ok(); }
  const absl::Status& failure() const { return failure_; }

  // Whether the last sweep met a full queue, so that the next had better wait.
  bool held_up() const { return held_up_; }

 private:
  std::vector<ObjectId> FindVisitors(const ObjectTable& table) const;
  void OnOutcome(const absl::Status& outcome);

  Natives natives_;
  Destination exit_;
  bool found_any_ = true;
  bool held_up_ = false;
  absl::Status failure_;
};

}  // namespace realmkeep
