#include "realm/daemon/stop_signal.h"

#include <semaphore.h>

#include <atomic>
#include <cerrno>
#include <csignal>

namespace realmkeep {
namespace {

// Posting to one is among the few things that a signal handler may do.
sem_t stop_requests;
std::atomic<bool> is_stop_requested = false;

void OnSignal(int /*number*/) {
  const int saved_errno = errno;
  RequestStop();
  errno = saved_errno;
}

}  // namespace

void CatchStopSignals() {
  sem_init(&stop_requests, 0, 0);
  std::signal(SIGTERM, OnSignal);
  std::signal(SIGINT, OnSignal);
  // Under nohup it is to stay ignored.
  if (std::signal(SIGHUP, OnSignal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void RequestStop() {
  is_stop_requested = true;
  sem_post(&stop_requests);
}

bool IsStopRequested() { return is_stop_requested; }

bool WaitForStopRequest(Duration patience) {
  const std::chrono::nanoseconds end =
      (std::chrono::steady_clock::now() + patience).time_since_epoch();
  const timespec deadline{end.count() / 1'000'000'000, end.count() % 1'000'000'000};
  return sem_clockwait(&stop_requests, CLOCK_MONOTONIC, &deadline) == 0;
}

}  // namespace realmkeep
