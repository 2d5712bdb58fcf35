#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/throttled_log.h"
#include "realm/control/life_cycle.h"
#include "task/post/search.h"

namespace realmkeep {

// The part of the registrar that creates and retires dungeons for the game's own code.
//
// A retirement is journalled first, as an exit in the dungeon's record, so that a boot can take it
// up. Then the dungeon is stopped with an eviction, and deleted. That last step looks for visitors
// in what was saved, so whatever went wrong before, none is lost.
class PrivateDungeons {
 public:
  // An Input with a request. It counts against the realm's quota for as long as it is held.
  using Ticket = SharedInput;

  PrivateDungeons(const RegistrarParts& parts, Agenda& agenda, LifeCycle& life_cycle)
      : parts_(parts), agenda_(agenda), life_cycle_(life_cycle) {}

  // Takes a request whose commit has its place, and in the end answers it.
  void Hear(const Ticket& request);

  // For boot: goes on with the retirements that the records speak of.
  void Resume();

 private:
  struct Retirement {
    std::string name;
    std::vector<Ticket> requests;
    // Why the dungeon is to stay, once that is known.
    absl::Status refusal;
    bool evicted = false;
  };

  absl::Status Create(const Ticket& request);
  absl::Status Retire(const Ticket& request, const Destination& exit);

  // Takes a retirement's next step, whatever an admin has done to the dungeon meanwhile.
  void Advance(DungeonId id);
  absl::Status Step(DungeonId id, Retirement& retirement);
  absl::Status Evict(DungeonId id, const std::string& name);
  void Conclude(DungeonId id, const absl::Status& outcome);

  void Answer(const Ticket& request, const absl::Status& outcome);
  // Follows the asker from dungeon to dungeon, for a while.
  void Deliver(const Ticket& request, const absl::Status& outcome, Search search = Search());

  const RegistrarParts& parts_;
  Agenda& agenda_;
  LifeCycle& life_cycle_;
  std::map<DungeonId, Retirement> retirements_;
  ThrottledLog refusals_{Severity::kWarning};
};

}  // namespace realmkeep
