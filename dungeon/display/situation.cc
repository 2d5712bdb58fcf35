#include "dungeon/display/situation.h"

#include <utility>

#include "dungeon/kit/common.h"
#include "dungeon/kit/health.h"
#include "dungeon/kit/steps.h"

namespace realmkeep::display {
namespace {

constexpr std::pair<const char*, Position> kWays[] = {
    {"n", {0, -1}},  {"s", {0, 1}},    {"e", {1, 0}},  {"w", {-1, 0}},
    {"ne", {1, -1}}, {"nw", {-1, -1}}, {"se", {1, 1}}, {"sw", {-1, 1}}};

}  // namespace

proto::Situation SituationOf(GameObject character) {
  const DungeonCore& core = DungeonCore::Of(character.dungeon());
  const Position cell = character.position();
  proto::Situation situation;
  // A private dungeon's name is another on each visit.
  situation.set_dungeon(core.identity.is_private ? core.title() : core.name());
  situation.set_title(core.title());
  situation.mutable_cell()->set_x(cell.x);
  situation.mutable_cell()->set_y(cell.y);
  situation.mutable_cell()->set_z(cell.z);
  for (const auto& [name, step] : kWays) {
    const Position next = cell + step;
    if (kit::Contains(kit::StepsIn(core), step) && kit::IsOpenTo(character, next) &&
        kit::IsStepClear(character, cell, next)) {
      situation.add_exits(name);
    }
  }
  if (const auto health = character.Get<kit::Health>()) {
    situation.set_health(health->points());
    situation.set_max_health(health->max());
  }
  return situation;
}

bool IsOutOfDate(const proto::Situation& situation, const DungeonCore& core, Slot character) {
  const proto::Value::Cell& cell = situation.cell();
  if (core.table.at(character) != Position{cell.x(), cell.y(), cell.z()}) return true;
  const PropertyType* const type = core.catalog->types().Find("Health");
  const auto* const health = dynamic_cast<const proto::Health*>(
      type != nullptr ? core.table.StateOf(character, *type) : nullptr);
  if (health == nullptr) return situation.has_health();
  return health->points() != situation.health() || health->max() != situation.max_health();
}

}  // namespace realmkeep::display
