#pragma once

#include <absl/status/status.h>

#include <cstddef>
#include <functional>

namespace realmkeep {

int CoreCount();

// Calls `work(i)` for each i below `count`, on up to `threads` threads; with one, in order on the
// caller's. Returns the failure with the lowest index. It waits, so it is not for dungeons.
absl::Status ParallelFor(size_t count, int threads,
                         const std::function<absl::Status(size_t)>& work);

}  // namespace realmkeep
