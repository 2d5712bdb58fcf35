#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "dungeon/events.h"
#include "realm/trial/rig.h"
#include "realm/trial/sim/faults.h"

namespace realmkeep {

MATCHER(IsOk, "") { return arg.ok(); }

MATCHER_P(Says, words, "") {
  return !arg.ok() && MessageOf(arg).find(words) != std::string_view::npos;
}

// The dungeons "a", "b" and "c" on the simulated executor. An Ear writes down the letters,
// parcels, answers, broadcasts and timers that reach it, answers the question "length", and a
// "hero" is an Ear with a bag with a coin.
class SmallRealm : public testing::Test {
 protected:
  SmallRealm();
  void SetUp() override { ASSERT_THAT(realm_.Boot(), IsOk()); }

  void In(std::string_view dungeon, std::function<void(Dungeon&)> task);
  // Runs on the object, wherever it is.
  void With(ObjectId id, const std::function<void(GameObject)>& task);

  ObjectId Spawn(std::string_view dungeon, std::string_view prototype);
  void Send(ObjectId id, const std::string& dungeon);
  absl::Status Write(ObjectId from, ObjectId to, const std::string& topic,
                     const std::string& body = "");

  absl::Status Create(const std::string& name, const std::string& from = "");
  absl::Status Start(const std::string& name);
  absl::Status Stop(const std::string& name);
  absl::Status Delete(const std::string& name, bool force = false);

  void RunFor(Duration duration) { realm_.executor().RunFor(duration); }
  void Settle() { RunFor(Milliseconds(100)); }
  void SaveAndRestart();

  // The running dungeon that has the object, or "".
  std::string DungeonOf(ObjectId id);
  std::vector<ObjectId> SavedIds();

  const std::shared_ptr<trial::FaultyStore> store_ = std::make_shared<trial::FaultyStore>();
  trial::Stalls stalls_;
  // Each is "DUNGEON KIND TOPIC".
  std::vector<std::string> heard_;
  // Called after an Ear has written down a letter.
  std::function<void(GameObject, const Letter&)> on_letter_;
  trial::SimulatedRealm realm_;

 private:
  trial::Game MakeGame();
};

}  // namespace realmkeep
