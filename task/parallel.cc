#include "task/parallel.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <vector>

#include "base/status.h"

namespace realmkeep {

int CoreCount() { return tbb::info::default_concurrency(); }

absl::Status ParallelFor(size_t count, int threads,
                         const std::function<absl::Status(size_t)>& work) {
#ifdef REALMKEEP_TSAN
  // ThreadSanitizer cannot see the synchronization inside a prebuilt oneTBB.
  threads = 1;
#endif
  if (threads <= 1) {
    for (size_t i = 0; i < count; ++i) RK_RETURN_IF_ERROR(work(i));
    return absl::OkStatus();
  }
  std::vector<absl::Status> results(count);
  tbb::task_arena(threads).execute(
      [&] { tbb::parallel_for(size_t{0}, count, [&](size_t i) { results[i] = work(i); }); });
  for (const absl::Status& result : results) RK_RETURN_IF_ERROR(result);
  return absl::OkStatus();
}

}  // namespace realmkeep
