#include "task/post/search.h"

#include <algorithm>

#include "base/status.h"

namespace realmkeep {
namespace {

// The first looks come at once, since a target that has just moved on is the usual reason.
Duration PauseAfter(uint32_t misses) {
  constexpr uint32_t kEagerLooks = 4;
  if (misses < kEagerLooks) return {};
  return Milliseconds(std::min<int64_t>(int64_t{1} << std::min(misses - kEagerLooks, 16U),
                                        limits::kMaxLetterRetryMs));
}

}  // namespace

absl::Status StatusOf(Whereabouts whereabouts, ObjectId object) {
  if (whereabouts == Whereabouts::kGone)
    return NotFound("there is no object {}", object.ToString());
  return whereabouts == Whereabouts::kHere ? absl::OkStatus() : Missed();
}

absl::Status Missed() { return absl::AbortedError("it is starting or stopping; try again"); }

absl::Status OutcomeUnknown() {
  return absl::UnknownError("the node that was doing this has gone, so it may or may not be done");
}

Search Search::Lasting(Duration patience) {
  uint32_t misses = 1;
  for (Duration waited{}; waited < patience; ++misses) waited += PauseAfter(misses);
  return Search(misses);
}

std::optional<Duration> Search::OnMiss() {
  if (++misses_ >= most_misses_) return std::nullopt;
  return PauseAfter(misses_);
}

}  // namespace realmkeep
