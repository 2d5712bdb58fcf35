#pragma once

#include <memory>
#include <string>
#include <vector>

#include "dungeon/dispatch/profile.h"
#include "realm/host/hosted_dungeon.h"
#include "realm/host/node.h"

namespace realmkeep {

// What a developer has attached to one running dungeon: recordings, the flight recorder and a
// profile. It belongs to that dungeon's thread.
class Probes {
 public:
  Probes(HostedDungeon& dungeon, Node& node) : dungeon_(dungeon), node_(node) {}

  // Call it before the dungeon's first activation in play.
  void StartFlightRecorder();

  // Each is answered when its time is over. One too many ends the oldest.
  void Record(const proto::admin::RecordRequest& request, Reply reply);
  void Profile(const proto::admin::ProfileRequest& request, Reply reply);

  void OnFailure(const Output& failure);

  // Call it at the end of each turn. It says when there is more to do.
  Time Tend() { return is_busy() ? EndWhatIsDue() : kNever; }
  // The dungeon's stay on this node is over.
  void EndAll();

 private:
  struct Recording {
    uint64_t token;
    std::shared_ptr<Tape> tape;
    Time end;
    Reply reply;
  };

  struct Profiling {
    realmkeep::Profile profile;
    Time end;
    Reply reply;
  };

  bool is_busy() const {
    return !recordings_.empty() || profiling_ != nullptr || !new_failures_.empty();
  }
  absl::StatusOr<std::shared_ptr<Tape>> TapeFor(const proto::admin::RecordRequest& request);
  Time EndWhatIsDue();
  void EndRecording(const Recording& recording, std::string_view why_early);
  void EndProfile();
  void ArchiveFailures();

  HostedDungeon& dungeon_;
  Node& node_;
  // The oldest first.
  std::vector<Recording> recordings_;
  std::unique_ptr<Profiling> profiling_;
  // The lines that the archive is yet to get a recording of.
  std::vector<std::string> new_failures_;
  Time archive_at_ = Time::min();
};

}  // namespace realmkeep
