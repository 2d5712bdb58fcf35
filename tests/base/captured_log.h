#pragma once

#include <string>
#include <vector>

#include "base/log.h"

namespace realmkeep {

// Takes the process's log for as long as it lives.
class CapturedLog {
 public:
  CapturedLog() {
    RedirectLog([this](Severity severity, std::string_view line) {
      constexpr const char* kLabels[] = {"info: ", "warning: ", "error: "};
      lines_.push_back(kLabels[static_cast<int>(severity)] + std::string(line));
    });
  }
  ~CapturedLog() { RedirectLog(nullptr); }

  // No other thread may be logging.
  const std::vector<std::string>& lines() const {
    FlushLog();
    return lines_;
  }

 private:
  std::vector<std::string> lines_;
};

}  // namespace realmkeep
