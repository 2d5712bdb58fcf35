#include "base/log.h"

#include <pthread.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <atomic>
#include <boost/lockfree/queue.hpp>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <thread>

#include "base/check.h"
#include "base/limits.h"
#include "base/text.h"

namespace realmkeep {
namespace {

class LogWriter {
 public:
  // Never destroyed, so that destructors of other statics may still log.
  static LogWriter& Get() {
    static auto* const writer = new LogWriter;
    return *writer;
  }

  void Push(Severity severity, std::string text) {
    auto line = std::make_unique<Line>(Line{severity, std::move(text)});
    // Counted before it is queued, so that Flush waits for every line ahead of its caller's.
    if (!CountIn()) {
      ++dropped_;
      return;
    }
    RK_CHECK(lines_.push(line.get()));
    std::ignore = line.release();
    pushed_.notify_one();
  }

  void Flush() {
    const uint32_t target = pushed_;
    for (uint32_t seen = written_; static_cast<int32_t>(target - seen) > 0; seen = written_) {
      written_.wait(seen);
    }
  }

  void Redirect(LogSink sink) {
    Flush();
    const std::lock_guard lock(sink_mutex_);
    sink_ = std::move(sink);
  }

 private:
  struct Line {
    Severity severity;
    std::string text;
  };

  LogWriter() {
    stderr_.set_pattern("%Y-%m-%d %H:%M:%S.%e %^%l%$: %v");
    std::thread([this] { Run(); }).detach();
    std::atexit(FlushLog);
  }

  // False if the queue is full.
  bool CountIn() {
    for (uint32_t pushed = pushed_;;) {
      const auto queued = static_cast<int32_t>(pushed - written_);
      if (std::cmp_greater_equal(queued, limits::kMaxQueuedLogLines)) return false;
      if (pushed_.compare_exchange_weak(pushed, pushed + 1)) return true;
    }
  }

  [[noreturn]] void Run() {
    pthread_setname_np(pthread_self(), "log");
    for (;;) {
      pushed_.wait(written_);
      Line* popped = nullptr;
      while (!lines_.pop(popped)) std::this_thread::yield();
      const std::unique_ptr<Line> line(popped);
      Write(line->severity, Printable(line->text));
      if (const size_t dropped = dropped_.exchange(0)) {
        Write(Severity::kWarning, fmt::format("the log fell behind and dropped {} lines", dropped));
      }
      ++written_;
      written_.notify_all();
    }
  }

  void Write(Severity severity, std::string_view text) {
    constexpr spdlog::level::level_enum kLevels[] = {spdlog::level::info, spdlog::level::warn,
                                                     spdlog::level::err};
    const std::lock_guard lock(sink_mutex_);
    if (sink_) {
      sink_(severity, text);
    } else {
      stderr_.log(kLevels[static_cast<int>(severity)], text);
    }
  }

  // One array: LeakSanitizer cannot follow the tagged pointers that link a growing queue's nodes.
  boost::lockfree::queue<Line*, boost::lockfree::fixed_sized<true>> lines_{
      limits::kMaxQueuedLogLines};
  std::atomic<uint32_t> pushed_ = 0;
  std::atomic<uint32_t> written_ = 0;
  std::atomic<size_t> dropped_ = 0;
  std::mutex sink_mutex_;
  LogSink sink_;
  spdlog::logger stderr_{"", std::make_shared<spdlog::sinks::stderr_color_sink_st>()};
};

}  // namespace

void LogLine(Severity severity, std::string line) {
  LogWriter::Get().Push(severity, std::move(line));
}

void FlushLog() { LogWriter::Get().Flush(); }

void RedirectLog(LogSink sink) { LogWriter::Get().Redirect(std::move(sink)); }

}  // namespace realmkeep
