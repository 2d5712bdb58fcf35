#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "dungeon/script/remote.h"
#include "dungeon/script/vm/vm.h"
#include "realm/content_test/fake_players.h"
#include "realm/trial/rig.h"
#include "realm/world/settings.h"

namespace realmkeep::content_test {

// The simulated realm that a test plays in, and all that has come out of it. It boots on first use.
class TestRealm {
 public:
  // Told of each turn that the realm takes. It may throw, to end a test that would go on for ever.
  using Pace = std::function<void()>;

  static absl::StatusOr<std::unique_ptr<TestRealm>> Open(const std::filesystem::path& directory,
                                                         const PropertyRegistry& native,
                                                         uint64_t seed);

  // Forgets the realm and its output.
  void Reset();
  void set_pace(Pace pace) { pace_ = std::move(pace); }

  const Settings& settings() const { return settings_; }
  uint64_t NextRandom() { return random_.Next(); }

  // Each of these returns once all that follows from it at once has happened.
  absl::StatusOr<std::vector<script::Operand>> Perform(const std::string& dungeon,
                                                       const script::Operation& operation);
  absl::Status Wait(Duration duration);
  // Without `save`, it is a crash.
  absl::Status Restart(Duration downtime, bool save);

  absl::StatusOr<FakePlayers*> Players();
  // Runs `task` on an object that is in play.
  absl::Status With(ObjectId id, const std::function<void(GameObject)>& task);

  absl::StatusOr<std::vector<std::string>> DungeonNames();
  // Where the object is; or if it is gone, any dungeon that runs.
  absl::StatusOr<std::string> DungeonToAsk(ObjectId id);

  void Print(const std::string& where, const std::string& text);
  void Fail(script::Failure failure);

  // Each gives what has come since it was last called.
  std::vector<std::string> TakeTold(ObjectId object);
  std::vector<Output> TakeEmitted() { return std::exchange(emitted_, {}); }
  std::vector<std::string> TakePrinted() { return std::exchange(printed_, {}); }
  std::vector<script::Failure> TakeFailures() { return std::exchange(failures_, {}); }

 private:
  TestRealm(std::filesystem::path directory, uint64_t seed)
      : directory_(std::move(directory)), seed_(seed) {}

  absl::Status Boot();
  void RunFor(Duration duration);
  void Collect(const Output& output);

  const std::filesystem::path directory_;
  const uint64_t seed_;
  Random random_{seed_};
  Settings settings_;
  trial::Game game_;
  std::shared_ptr<const script::Program> scripts_;
  Pace pace_;

  std::map<ObjectId, std::vector<std::string>> told_;
  std::vector<Output> emitted_;
  std::vector<std::string> printed_;
  std::vector<script::Failure> failures_;
  std::unique_ptr<trial::SimulatedRealm> realm_;
  std::unique_ptr<FakePlayers> players_;
};

}  // namespace realmkeep::content_test
