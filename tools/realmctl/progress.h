#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <thread>

namespace realmkeep::ctl {

// A line on standard error that shows work going on, for as long as the object lives. It appears
// only on a terminal, and only once the work has proved slow.
class Progress {
 public:
  explicit Progress(std::string_view doing);

  // Takes how many dungeons are done, of how many. Any thread may call it.
  std::function<void(size_t, size_t)> Reporter();

 private:
  void Show(const std::stop_token& stop, const std::string& doing) const;

  std::atomic<size_t> done_ = 0;
  std::atomic<size_t> total_ = 0;
  std::jthread painter_;
};

// Returns `work(progress)`, with the line gone again.
auto WithProgress(std::string_view doing, auto work) {
  Progress progress(doing);
  return work(progress);
}

}  // namespace realmkeep::ctl
