#pragma once

#include <cstdint>
#include <string_view>

#include "base/log.h"
#include "base/time.h"

namespace realmkeep {

// Logs the first few lines of each window of time, and counts the rest. For one thread at a time.
class ThrottledLog {
 public:
  static constexpr uint64_t kLinesPerWindow = 5;
  static constexpr std::chrono::seconds kWindow{30};

  explicit ThrottledLog(Severity severity) : severity_(severity) {}

  void Report(std::string_view source, std::string_view what, Time now) {
    if (now >= window_end_) {
      if (lines_ > kLinesPerWindow) {
        Log(severity_, "{}: {} more lines were not logged", source, lines_ - kLinesPerWindow);
      }
      lines_ = 0;
      window_end_ = now + kWindow;
    }
    if (++lines_ <= kLinesPerWindow) Log(severity_, "{}: {}", source, what);
  }

 private:
  const Severity severity_;
  Time window_end_ = Time::min();
  uint64_t lines_ = 0;
};

}  // namespace realmkeep
