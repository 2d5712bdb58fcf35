#pragma once

// How anything reaches an object that may be on the move: look where the directory points, and
// after a miss, pause and look again. Nothing is forwarded, as that would reorder.

#include <absl/status/status.h>

#include <cstdint>
#include <optional>

#include "base/ids.h"
#include "base/limits.h"
#include "base/time.h"

namespace realmkeep {

// What one dungeon can say of an object.
enum class Whereabouts : uint8_t { kHere, kElsewhere, kGone };

// The same, as the result of an Input about it: success, a miss, or not found.
absl::Status StatusOf(Whereabouts whereabouts, ObjectId object);

// A failure after which the thing to do is to look again.
absl::Status Missed();
inline bool IsMiss(const absl::Status& status) { return absl::IsAborted(status); }

// What an Input comes to when the node that had it is fenced, or the registrar moves meanwhile.
absl::Status OutcomeUnknown();

// Paces the looks for one object. Its whole state is a count, so a letter's can be saved.
class Search {
 public:
  explicit Search(uint32_t most_misses = limits::kMaxLetterMisses, uint32_t misses = 0)
      : most_misses_(most_misses), misses_(misses) {}

  // One that gives up once its pauses add up to `patience`.
  static Search Lasting(Duration patience);

  // How long to wait before the next look; nothing if it is time to give up.
  std::optional<Duration> OnMiss();
  void OnFound() { misses_ = 0; }

  // In a row.
  uint32_t misses() const { return misses_; }

 private:
  uint32_t most_misses_;
  uint32_t misses_;
};

}  // namespace realmkeep
