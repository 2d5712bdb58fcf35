#include "realm/report/still_dungeon.h"

#include "dungeon/save/blueprint.h"
#include "dungeon/save/commit.h"
#include "task/clock.h"

namespace realmkeep {

StillDungeon::StillDungeon(std::shared_ptr<const Catalog> catalog, std::string name)
    : core_({.name = std::move(name)}, std::move(catalog), *this),
      now_(MakeSystemClock()->Now()),
      time_{now_, MakeSystemClock()->UnixEpoch()} {}

absl::Status StillDungeon::Load(const proto::DungeonRecord& record, const proto::Commit& saved) {
  const TimeBase time{now_ - Duration(record.clock_stopped_us()), time_.unix_epoch};
  return Within("the dungeon " + record.name(), LoadCommit(core_, time, saved));
}

absl::Status StillDungeon::Add(const proto::Blueprint& blueprint, Position at) {
  return Materialize(core_.table, core_.funnel, blueprint, time_,
                     at.WithinLimits() ? at : Position())
      .status();
}

absl::StatusOr<std::shared_ptr<const Catalog>> SavedCatalog(const SavedRealm& saved) {
  RK_ASSIGN_OR_RETURN(auto types, PropertyTypes::Create({}, saved.catalog()));
  return Catalog::Create(std::move(types), {}, saved.catalog());
}

}  // namespace realmkeep
