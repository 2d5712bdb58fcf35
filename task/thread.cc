#include "task/thread.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <string>
#include <system_error>

#include "base/status.h"
#include "base/text.h"

namespace realmkeep {

absl::StatusOr<std::thread> StartThread(std::string_view name, std::function<void()> body) {
  constexpr size_t kMaxNameBytes = 15;
  std::string cut(name.substr(0, kMaxNameBytes));
  while (!IsUtf8(cut)) cut.pop_back();
  try {
    std::thread thread(std::move(body));
    pthread_setname_np(thread.native_handle(), cut.c_str());
    return thread;
  } catch (const std::system_error& error) {
    return Unavailable("cannot start the thread {}: {}", name, error.what());
  }
}

void YieldToPlay() {
  constexpr int kNiceness = 19;
  setpriority(PRIO_PROCESS, gettid(), kNiceness);
}

}  // namespace realmkeep
