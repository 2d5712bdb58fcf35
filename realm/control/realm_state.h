#pragma once

#include <functional>
#include <memory>

#include "base/limits.h"
#include "dungeon/calendar.h"
#include "realm/control/editions.h"
#include "realm/control/quota.h"
#include "realm/directory/realm_directory.h"
#include "realm/directory/roster.h"
#include "task/post/input.h"

namespace realmkeep {

class Cluster;

// As Realm::Done.
using Done = std::function<void(absl::Status)>;

// What is true of the realm as a whole, whichever node asks. Any thread may use it, as far as each
// part allows. See Node for what belongs to one process.
struct RealmState {
  // The latest, which can read all that has been saved so far. Not for dungeon threads.
  std::shared_ptr<const Catalog> catalog() const { return editions.Latest()->catalog; }

  // Refused unless the dungeon is running, and unavailable if its mailbox is full.
  absl::Status Post(DungeonId dungeon, SharedInput input, Reply reply = {}) const {
    const std::shared_ptr<Port> port = dungeon != kRegistrar ? directory->PortOf(dungeon) : nullptr;
    if (port == nullptr) return StatusOf(Mailbox::Posted::kClosed);
    return StatusOf(port->Post(MakeTask(std::move(input), std::move(reply))));
  }

  // Runs `work` on the registrar's thread, and never drops it. Callers bound their own share.
  void ToRegistrar(std::function<void()> work) const {
    registrar->PostReserved(MakeTask<Actor>([work = std::move(work)](Actor&) { work(); }));
  }

  const Calendar calendar;
  // Seeds the randomness of new dungeons.
  const uint64_t seed;
  const std::shared_ptr<Port> registrar;
  Editions editions;

  const std::unique_ptr<RealmDirectory> directory;
  Roster roster;
  // Null on one machine. It is set before any thread starts.
  Cluster* cluster = nullptr;
  // In a cluster, the number of the latest sources that this node has a catalog for.
  std::atomic<uint64_t> edition = 0;
  // Set as the realm is destroyed. Callbacks that may be destroyed with it have a copy.
  const std::shared_ptr<std::atomic<bool>> is_halting = std::make_shared<std::atomic<bool>>(false);
  // The registrar keeps these up to date.
  std::atomic<uint64_t> parked_objects = 0;
  std::atomic<bool> is_depot_full = false;
  const Quota broadcasts{limits::kMaxUnheardBroadcasts, "broadcasts not yet heard everywhere"};
  const Quota private_dungeon_requests{limits::kMaxPrivateDungeons,
                                       "unanswered requests about private dungeons"};
};

}  // namespace realmkeep
