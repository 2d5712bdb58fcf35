#pragma once

// The process's log, on standard error. Any thread may log, and none waits for the write: lines
// cross a bounded lock-free queue, and those that do not fit are counted and dropped.

#include <fmt/core.h>

#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace realmkeep {

enum class Severity { kInfo, kWarning, kError };

void LogLine(Severity severity, std::string line);

template <class... Args>
void Log(Severity severity, fmt::format_string<Args...> format, Args&&... args) {
  LogLine(severity, fmt::format(format, std::forward<Args>(args)...));
}

// Waits until every line logged so far is written. Not for dungeon threads.
void FlushLog();

// Sends lines to `sink`, on the log's own thread, instead of standard error. Null restores that.
using LogSink = std::function<void(Severity, std::string_view)>;
void RedirectLog(LogSink sink);

}  // namespace realmkeep
