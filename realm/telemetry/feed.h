#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "base/limits.h"
#include "dungeon/border/trace_event.h"

namespace realmkeep {

// An event that is JSON already.
struct Notice {
  std::string kind;
  std::string json;
  bool is_scripts = false;
};

// Carries plain data from any thread to one that may wait for a socket or a disk. When it is full
// its oldest item is dropped and counted, so it is for telemetry alone.
class Feed {
 public:
  struct Item {
    int64_t unix_ms = 0;
    // Empty for the realm as a whole.
    std::string dungeon;
    std::variant<Notice, TraceEvent> what;
  };

  explicit Feed(size_t most_items = limits::kMaxFeedRecords);
  ~Feed();

  void Push(Item item);
  std::optional<Item> Pop();

  uint64_t pushed() const { return pushed_; }
  uint64_t dropped() const { return dropped_; }

 private:
  struct Queue;

  const size_t most_items_;
  const std::unique_ptr<Queue> queue_;
  std::atomic<uint64_t> pushed_ = 0;
  std::atomic<uint64_t> dropped_ = 0;
};

}  // namespace realmkeep
