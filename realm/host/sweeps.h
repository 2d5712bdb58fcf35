#pragma once

#include <map>
#include <string>
#include <vector>

#include "realm/host/hosted_dungeon.h"

namespace realmkeep {

// Runs a bridge function as one activation, and adds to its cost. The result is JSON.
absl::StatusOr<std::string> RunBridgeFunction(HostedDungeon& dungeon,
                                              const BridgeFunction& function,
                                              const proto::Value& argument);

// Polls state that has no event of its own, and emits what has changed. Nothing of it is saved, so
// each start of the dungeon takes a new baseline. It belongs to the dungeon's thread.
class Sweeps {
 public:
  // Takes on those that the dungeon's catalog has for it. One that it had keeps its baseline.
  void Follow(const DungeonCore& core, Time now);

  Time next_due() const { return next_due_; }
  void RunNext(HostedDungeon& dungeon);

 private:
  // JSON, by the JSON of its key.
  using Readings = std::map<std::string, std::string>;

  struct Sweep {
    // In the dungeon's catalog.
    const BridgeFunction* function;
    std::string name;
    Time due;
    std::optional<Readings> last;
  };

  static void EmitChanges(DungeonCore& core, const Sweep& sweep, const Readings& next);
  void Reschedule();

  std::vector<Sweep> sweeps_;
  Time next_due_ = kNever;
};

}  // namespace realmkeep
