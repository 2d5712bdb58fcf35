#pragma once

#include <memory>
#include <set>
#include <string>

#include "realm/control/life_cycle.h"

namespace realmkeep {

struct RebuildSummary;

// The part of the registrar that applies edited files to running dungeons. It does the reading, of
// the file and of what was built, and leaves the merge to the dungeon's own thread.
class Rebuilder {
 public:
  // See RealmCore::Rebuild.
  struct Job {
    std::string name;
    bool dry_run;
    std::shared_ptr<RebuildSummary> summary;
    Done done;
    bool adopt = false;
  };

  Rebuilder(const RegistrarParts& parts, Agenda& agenda, LifeCycle& life_cycle)
      : parts_(parts), agenda_(agenda), life_cycle_(life_cycle) {}

  absl::Status Request(const Job& job);
  bool is_busy() const { return !under_way_.empty(); }

 private:
  void BeginOrEnd(const Job& job);
  absl::Status Begin(const Job& job);
  void End(const Job& job, DungeonId id, const PlanSource& source, const absl::Status& outcome);

  const RegistrarParts& parts_;
  Agenda& agenda_;
  LifeCycle& life_cycle_;
  // A second rebuild would not see what the first has built.
  std::set<std::string> under_way_;
};

}  // namespace realmkeep
