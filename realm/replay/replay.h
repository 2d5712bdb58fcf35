#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dungeon/save/state_hash.h"
#include "realm/host/node.h"
#include "realm/replay/replayed_border.h"

namespace realmkeep::replay {

// One activation of a replay.
struct Step {
  // From 1. A timer that the recording does not have takes the number of the next activation.
  int number = 0;
  // Since the recording began.
  Duration at{};
  // What has set it off, in words.
  std::string what;
};

// Whoever follows a replay.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void OnOutput(const Step& /*step*/, const Output& /*output*/) {}
  // Its effects are in the recording, but not its work.
  virtual void OnUnrecordable(const Step& /*step*/, bool /*has_effects*/) {}
  virtual void OnStepBegun(const Step& /*step*/, DungeonCore& /*core*/) {}
  virtual void OnStepEnded(const Step& /*step*/, DungeonCore& /*core*/) {}
};

// Runs a recording again, on the caller's thread, and compares the state's hash after each
// activation.
//
// From the first difference on, it is a dungeon of its own that hears the recorded inputs at their
// times. Its timers fire when they are due.
class Replay {
 public:
  struct Setup {
    // One for each edition of the recording.
    std::vector<std::shared_ptr<const Catalog>> catalogs;
    // Whether those have other scripts than were recorded.
    bool is_edited = false;
    AdminVerbs admin_verbs;
  };

  struct Difference {
    Step step;
    // Some of the objects that it has changed in the replay.
    std::vector<std::string> changed;
  };

  // The recording and the observer must outlive it.
  static absl::StatusOr<std::unique_ptr<Replay>> Open(const proto::Recording& recording,
                                                      Setup setup, Observer& observer);

  // How many activations it has played.
  int played() const { return played_; }
  bool is_over() const { return played_ == recording_.activations_size(); }
  // These three need one that is not over. The time counts from the beginning.
  Duration next_at() const;
  Step NextStep() const;
  absl::Status PlayNext();

  // The first.
  const std::optional<Difference>& difference() const { return difference_; }

  // Carries out an admin's verb that changes nothing.
  Reply::Result Look(const proto::AdminVerb& verb);

  // Forgets all that a dungeon does not save, as a restart would. No later result may depend on it.
  absl::Status Restart() { return Overlay({}); }

 private:
  Replay(const proto::Recording& recording, Setup setup, Observer& observer);

  absl::Status Load(const proto::Commit& snapshot, std::shared_ptr<const Catalog> catalog);
  absl::Status Overlay(const proto::Commit& effects);
  absl::Status Play(const proto::Activation& activation);
  void FireTimersUntil(Time end);
  void BeginStep(Time time, const proto::Trigger& trigger);
  void Compare(uint64_t recorded_hash);

  const proto::Recording& recording_;
  const Setup setup_;
  Observer& observer_;
  const TimeBase time_;
  const Time began_;
  ReplayedBorder border_;
  std::unique_ptr<DungeonCore> core_;
  std::optional<StateHash> hash_;

  int played_ = 0;
  size_t edition_ = 0;
  Step step_;
  std::optional<Difference> difference_;
};

}  // namespace realmkeep::replay
