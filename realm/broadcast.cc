#include "realm/broadcast.h"

#include <utility>

#include "base/limits.h"
#include "base/status.h"

namespace realmkeep {

absl::Status BroadcastQuota::CheckRoom(size_t more) const {
  if (*unheard_ + more <= limits::kMaxUnheardBroadcasts) return absl::OkStatus();
  return Unavailable("the realm is at its limit of {} broadcasts not yet heard everywhere",
                     limits::kMaxUnheardBroadcasts);
}

std::shared_ptr<const Mail> BroadcastQuota::Take(Mail broadcast) const {
  ++*unheard_;
  return {new Mail(std::move(broadcast)), [unheard = unheard_](const Mail* heard) {
            delete heard;
            --*unheard;
          }};
}

}  // namespace realmkeep
