#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "realm/cluster/adopter.h"
#include "realm/cluster/view.h"

namespace realmkeep::cluster {

// The dungeons that run on this node, and the registrar if it does: how they come, and what is
// asked of them all. It belongs to the exchange's thread.
class Residents {
 public:
  Residents(Life& life, Loop& loop, const View& view, RealmState& realm, Adopter& adopter)
      : life_(life), loop_(loop), view_(view), realm_(realm), adopter_(adopter) {}

  // A dungeon has another owner. If that is this node, it is adopted.
  void OnNewOwner(DungeonId id, const Owner& owner);
  // The registrar has built one here.
  void OnCreated(std::shared_ptr<Port> port);
  void OnDeleted(DungeonId id) { epochs_.erase(id); }

  // Lets it run. False if it has to be tried again.
  bool Install(Adopter::Adoptee& adoptee);

  // From when the registrar is adopted, until the database says that it has gone.
  bool HasRegistrar(const Owner& latest) const;

  // Whether this node answers for the objects that were born there.
  bool IsHomeOf(DungeonId birthplace) const;

  // Those that are here; not the registrar.
  std::vector<std::shared_ptr<Port>> Dungeons();

  // All that are here, if none of them owes the closing dungeon anything.
  std::vector<DungeonId> VouchFor(DungeonId closing);

  // Has each dungeon cut a last commit and end. None comes afterwards.
  void Quit(const std::function<void()>& done);

 private:
  Life& life_;
  Loop& loop_;
  const View& view_;
  RealmState& realm_;
  Adopter& adopter_;

  // The last in which each was this node's. The database may go on saying so for a while after it
  // has left, so only a later epoch is adopted.
  absl::flat_hash_map<DungeonId, uint64_t> epochs_;
  // Some may have left.
  std::map<DungeonId, std::shared_ptr<Port>> ports_;
  bool has_quit_ = false;
};

}  // namespace realmkeep::cluster
