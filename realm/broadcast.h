#pragma once

#include <absl/status/status.h>

#include <atomic>
#include <cstddef>
#include <memory>

#include "dungeon/border.h"

namespace realmkeep {

// Counts the broadcasts that some dungeon has yet to hear. That count bounds their share of every
// mailbox, so a full one does not make its dungeon miss any. Any thread may use it.
class BroadcastQuota {
 public:
  // Threads that check at once may pass the limit by what each asked for.
  absl::Status CheckRoom(size_t more) const;

  // The broadcast counts until the last copy of the result is gone.
  std::shared_ptr<const Mail> Take(Mail broadcast) const;

 private:
  // Shared, since a Task that never ran may outlive the realm.
  const std::shared_ptr<std::atomic<size_t>> unheard_ = std::make_shared<std::atomic<size_t>>(0);
};

}  // namespace realmkeep
