#pragma once

#include <memory>
#include <string>

#include "dungeon/core.h"
#include "realm/store/saved_realm.h"

namespace realmkeep {

// Saved objects in a dungeon that never runs, so that the code that looks at live objects can look
// at them too. No handler is called, and nothing is written.
class StillDungeon final : private Border {
 public:
  // Empty at first. Parked objects have no dungeon, and so no name.
  StillDungeon(std::shared_ptr<const Catalog> catalog, std::string name);

  absl::Status Load(const proto::DungeonRecord& record, const proto::Commit& saved);
  absl::Status Add(const proto::Blueprint& blueprint, Position at);

  // Calls `look(dungeon)`, as an activation at the moment that the saved timers count from.
  template <class Look>
  void Visit(Look look) {
    core_.Activate(now_, [&] { look(core_); });
  }

 private:
  static absl::Status Still() { return Refused("saved objects do nothing"); }

  absl::Status Send(std::string_view, std::span<const ObjectId>, const proto::Delivery&) override {
    return Still();
  }
  absl::Status Park(std::span<const ObjectId>, const proto::Blueprint&) override { return Still(); }
  absl::Status CheckRoomForLetters(size_t) const override { return Still(); }
  absl::Status CheckRoomForBroadcasts(size_t) const override { return Still(); }
  void Post(Mail) override {}
  bool Claim(ObjectId) override { return false; }
  void Forget(ObjectId) override {}
  TimeBase realm_time() const override { return time_; }

  DungeonCore core_;
  const Time now_;
  TimeBase time_;
};

// The catalog as it was saved, in which every property is inert.
absl::StatusOr<std::shared_ptr<const Catalog>> SavedCatalog(const SavedRealm& saved);

}  // namespace realmkeep
