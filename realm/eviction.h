#pragma once

#include <absl/status/status.h>

#include <functional>
#include <utility>

#include "dungeon/build_record.h"
#include "dungeon/core.h"

namespace realmkeep {

// Clears a dungeon that is being retired of its visitors. Only that dungeon's thread may touch it.
class Eviction {
 public:
  // Told, once, why the exit does not admit them.
  using OnRefusal = std::function<void(const absl::Status&)>;

  Eviction(Natives natives, Destination exit, OnRefusal on_refusal)
      : natives_(std::move(natives)), exit_(std::move(exit)), on_refusal_(std::move(on_refusal)) {}

  // Sends every outermost visitor to the exit when the present activation ends.
  void Sweep(DungeonCore& core);

  // Whether the last sweep found none, or the exit has refused them for good.
  bool over() const { return !found_any_ || refused_; }

  // Whether the last sweep met a full queue, so that the next had better wait.
  bool held_up() const { return held_up_; }

 private:
  void OnOutcome(const absl::Status& outcome);

  Natives natives_;
  Destination exit_;
  OnRefusal on_refusal_;
  bool found_any_ = true;
  bool held_up_ = false;
  bool refused_ = false;
};

}  // namespace realmkeep
