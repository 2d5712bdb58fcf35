#pragma once

#include <deque>
#include <string>
#include <utility>

#include "base/limits.h"
#include "base/time.h"

namespace realmkeep::players {

// The latest of what a player was told and may not have read.
class MissedTexts {
 public:
  struct Entry {
    Time told;
    std::string text;
  };

  void Add(Time told, std::string text) {
    bytes_ += text.size();
    entries_.push_back({told, std::move(text)});
    while (entries_.size() > limits::kMaxRetoldTexts || bytes_ > kMostBytes) DropOldest();
  }

  void DropBefore(Time time) {
    while (!entries_.empty() && entries_.front().told < time) DropOldest();
  }

  // The oldest first.
  const std::deque<Entry>& entries() const { return entries_; }

 private:
  // Retelling must not be what overfills a connection.
  static constexpr size_t kMostBytes = limits::kMaxUnsentBytes / 16;

  void DropOldest() {
    bytes_ -= entries_.front().text.size();
    entries_.pop_front();
  }

  std::deque<Entry> entries_;
  size_t bytes_ = 0;
};

}  // namespace realmkeep::players
