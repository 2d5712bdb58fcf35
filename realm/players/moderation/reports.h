#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/phrasebook.h"
#include "realm/players/moderation/logbook_file.h"
#include "realm/players/throttle.h"

namespace realmkeep::players {

// The open reports, and what players have lately said, which is the context of the next ones. It
// belongs to the lobby's thread.
class Reports {
 public:
  Reports();

  // It waits for the disk.
  absl::Status Load(LogbookFile& file);
  // In a cluster: these are the open reports now.
  void Replace(std::vector<Report> reports);

  void Remember(const ChatLine& line);
  // What it has said is no context for a later account of that name.
  void Forget(const std::string& speaker) { recent_.erase(speaker); }

  // For a player; a refusal is fit to show.
  absl::Status TakeTurn(const std::string& reporter, Time now, const Phrasebook& phrases);
  void AddContext(Report& report) const;
  // Gives it a number. In a cluster the logbook does that.
  const Report& File(Report report);
  // Nothing unless it is open.
  std::optional<Report> Close(uint64_t number, std::string_view by);

  const std::map<uint64_t, Report>& open() const { return open_; }

 private:
  std::map<uint64_t, Report> open_;
  uint64_t last_number_ = 0;
  Throttle filings_;
  // For each speaker apart, so that no flood by others can wash one's words out.
  absl::flat_hash_map<std::string, std::vector<ChatLine>> recent_;
  size_t sweep_at_ = 0;
};

// As in "Report 3, by ann, about bob: he cheats".
std::string Headline(const Report& report, const Phrasebook& phrases);

}  // namespace realmkeep::players
