#pragma once

#include <optional>
#include <string>

#include "base/json.h"
#include "realm/replay/command.h"
#include "realm/replay/object_history.h"
#include "realm/replay/replay.h"

namespace realmkeep::replay {

// Tells what happens in a replay: as it goes, for a person, or at the end, as JSON.
class Narrator final : public Observer {
 public:
  // `object` is the one whose changes to tell, if any.
  Narrator(const proto::Recording& recording, const Options& options, ObjectId object);

  // While it holds back, another has the screen. What it had to say comes out afterwards.
  void HoldBack(bool holds);

  // Says what the replay has stopped before.
  void Announce(const Step& next) const;

  // Says how it went, and fails if that is a difference.
  absl::Status Conclude(const Replay& replay);

 private:
  // So many of each kind are listed. The rest are only counted.
  static constexpr uint64_t kMostListed = 1000;

  // A list for the JSON.
  struct Findings {
    // False once it is full.
    bool Add(const Json& finding);

    Json list = Json::Array();
    uint64_t count = 0;
  };

  void OnOutput(const Step& step, const Output& output) override;
  void OnUnrecordable(const Step& step, bool has_effects) override;
  void OnStepBegun(const Step& step, DungeonCore& core) override;
  void OnStepEnded(const Step& step, DungeonCore& core) override;

  std::string Heading(const Step& step) const;
  // Adds to `finding` when it was.
  Json Stamped(const Step& step, Json finding) const;
  // Under the step's heading.
  void Say(const Step& step, std::string_view lines);

  const proto::Recording& recording_;
  const Options& options_;
  std::optional<ObjectHistory> history_;
  Findings failures_;
  Findings prints_;
  Findings unrecordable_;
  Json changes_ = Json::Array();

  bool has_heading_ = false;
  std::optional<std::string> held_;
};

}  // namespace realmkeep::replay
