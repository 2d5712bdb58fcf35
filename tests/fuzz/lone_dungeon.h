#pragma once

#include <memory>

#include "dungeon/core.h"

namespace realmkeep::fuzz {

const std::shared_ptr<const PropertyTypes>& StandardTypes();

// Aborts with the message of a failure.
void MustSucceed(const absl::Status& status);

// A dungeon with no realm around it: whatever would cross its border is refused.
class LoneDungeon : private Border {
 public:
  explicit LoneDungeon(std::shared_ptr<const Catalog> catalog)
      : core({DungeonId{1}, "fuzzed"}, std::move(catalog), *this) {}

  // Aborts unless its first commit parses, and loads with as many objects.
  void CheckSaveLoads();

  DungeonCore core;

 private:
  static absl::Status Alone() { return Refused("there is no realm"); }

  absl::Status Send(std::string_view, std::span<const ObjectId>, const proto::Delivery&) override {
    return Alone();
  }
  absl::Status Park(std::span<const ObjectId>, const proto::Blueprint&) override { return Alone(); }
  absl::Status CheckRoomForLetters(size_t) const override { return Alone(); }
  absl::Status CheckRoomForBroadcasts(size_t) const override { return Alone(); }
  void Post(Mail) override {}
  bool Claim(ObjectId) override { return true; }
  void Forget(ObjectId) override {}
  TimeBase realm_time() const override { return {}; }
};

}  // namespace realmkeep::fuzz
