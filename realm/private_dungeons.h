#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/throttled_log.h"
#include "realm/core.h"

namespace realmkeep {

// The part of the registrar that creates and retires dungeons for the game's own code.
//
// A retirement is journalled first, as an exit in the dungeon's record, so that a boot can take it
// up. Then the dungeon is stopped with an Eviction, and deleted. That last step looks for visitors
// in what was saved, so whatever went wrong before, none is lost.
class PrivateDungeons {
 public:
  using Ticket = std::shared_ptr<const Petition>;

  PrivateDungeons(RealmCore& realm, Registrar& registrar) : realm_(realm), registrar_(registrar) {}

  // Takes a petition whose commit has its place, and in the end answers it.
  void Hear(const Ticket& petition);

  // For boot: goes on with the retirements that the records speak of.
  void Resume();

 private:
  struct Retirement {
    std::string name;
    std::vector<Ticket> petitions;
    // Why the dungeon is to stay, once that is known.
    absl::Status refusal;
    bool evicted = false;
  };

  absl::Status Create(const Ticket& petition);
  absl::Status Retire(const Ticket& petition, const Destination& exit);

  // Takes a retirement's next step, whatever an admin has done to the dungeon meanwhile.
  void Advance(DungeonId id);
  absl::Status Step(DungeonId id, Retirement& retirement);
  absl::Status Evict(DungeonId id, const std::string& name);
  void Conclude(DungeonId id, const absl::Status& outcome);

  void Answer(const Ticket& petition, const absl::Status& outcome);
  // Follows the asker from dungeon to dungeon, for a while.
  void Deliver(const Ticket& petition, const absl::Status& outcome, uint32_t misses);
  void Miss(const Ticket& petition, const absl::Status& outcome, uint32_t misses);

  RealmCore& realm_;
  Registrar& registrar_;
  std::map<DungeonId, Retirement> retirements_;
  ThrottledLog refusals_{Severity::kWarning};
};

}  // namespace realmkeep
