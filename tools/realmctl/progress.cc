#include "tools/realmctl/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <condition_variable>
#include <cstdio>
#include <mutex>

#include "base/text.h"
#include "base/time.h"
#include "tools/realmctl/output.h"

namespace realmkeep::ctl {

Progress::Progress(std::string_view doing) {
  if (!IsTerminal(STDERR_FILENO)) return;
  painter_ = std::jthread(
      [this, label = Printable(doing)](const std::stop_token& stop) { Show(stop, label); });
}

std::function<void(size_t, size_t)> Progress::Reporter() {
  return [this](size_t done, size_t total) {
    done_ = done;
    total_ = total;
  };
}

void Progress::Show(const std::stop_token& stop, const std::string& doing) const {
  constexpr Milliseconds kPause{250};
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any never;
  Milliseconds elapsed{0};
  while (!never.wait_for(lock, stop, kPause, [&] { return stop.stop_requested(); })) {
    elapsed += kPause;
    const std::string how_far = total_ > 0
                                    ? fmt::format("{} of {} dungeons", done_.load(), total_.load())
                                    : fmt::format("{} s", elapsed / std::chrono::seconds(1));
    std::fputs(fmt::format("\r{}: {}\x1b[K", doing, how_far).c_str(), stderr);
  }
  if (elapsed.count() > 0) std::fputs("\r\x1b[K", stderr);
}

}  // namespace realmkeep::ctl
