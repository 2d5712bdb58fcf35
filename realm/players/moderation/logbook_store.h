#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <string_view>
#include <vector>

#include "proto/moderation.pb.h"

namespace realmkeep::players {

using proto::admin::ChatLine;
using proto::admin::Deed;
using proto::admin::Report;

// The chat log, the reports, and the record of what admins did. They are kept apart from the saved
// state, so that no backup holds speech past its time, and no restore unsays what was done. Each
// call may wait. For one thread at a time.
class LogbookStore {
 public:
  // A report or a deed takes the place of the one with its number.
  struct Entries {
    bool empty() const { return chat.empty() && reports.empty() && deeds.empty(); }

    std::vector<ChatLine> chat;
    std::vector<Report> reports;
    std::vector<Deed> deeds;
  };

  virtual ~LogbookStore() = default;

  // After a failure, the next entries must begin with these. None is then kept twice.
  virtual absl::Status Add(const Entries& entries) = 0;
  // Erases the speech and the closed reports from before then. Deeds are kept for good.
  virtual absl::Status Prune(int64_t oldest_ms) = 0;

  // The last `most` of one name, or with none of all, the oldest first.
  virtual absl::StatusOr<std::vector<ChatLine>> Chat(std::string_view speaker, uint64_t most) = 0;
  virtual absl::StatusOr<std::vector<Deed>> Deeds(std::string_view who, uint64_t most) = 0;
  virtual absl::StatusOr<std::vector<Report>> Reports(bool closed_too) = 0;

  // A new deed needs a number above this.
  virtual absl::StatusOr<uint64_t> LastDeed() = 0;
};

// One node's way to a logbook that all nodes write. The numbers of its deeds are its own, and clash
// with no other's.
class SharedLogbookStore : public LogbookStore {
 public:
  // A number that no other report has had.
  virtual absl::StatusOr<uint64_t> NextReport() = 0;
  // Their numbers, sorted.
  virtual absl::StatusOr<std::vector<uint64_t>> OpenReports() = 0;
};

}  // namespace realmkeep::players
