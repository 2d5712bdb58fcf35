#include "dungeon/kit/light.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "dungeon/core.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/rays.h"
#include "dungeon/objects/character.h"
#include "dungeon/properties/appearance.h"
#include "proto/kit.pb.h"

namespace realmkeep::kit {
namespace {

bool CanBearLight(GameObject holder) {
  return holder.place().is_cell() &&
         (IsCharacter(holder.id()) || holder.Get<Property<proto::Health>>() ||
          holder.Get<Property<proto::Equipment>>());
}

}  // namespace

// With half a cell more, no single cell juts out of the circle.
bool Lamp::Reaches(Position cell) const {
  const int64_t x = cell.x - at.x, y = cell.y - at.y;
  return cell.z == at.z && x * x + y * y <= int64_t{radius} * (radius + 1);
}

absl::Status Light::Validate(const State& state) {
  RK_RETURN_IF_ERROR(CheckAtMost("radius", state.radius(), limits::kMaxLightCells));
  return Graphic::CheckColor(state.color());
}

void Light::Subscribe(Subscriptions& on) {
  on.Hear<&OnSeekingLamps>(limits::kMaxSightCells + limits::kMaxLightCells);
}

void Light::OnSeekingLamps(Self self, const SeekingLamps& search) {
  const GameObject object = self.object();
  if (self->radius() == 0 || (object.parent() && !CanBearLight(object.parent()))) return;
  const auto radius = std::min<uint32_t>(self->radius(), limits::kMaxLightCells);
  search.found->push_back({object.position(), static_cast<int>(radius), object});
}

bool IsDark(const Dungeon& dungeon) {
  return DungeonCore::Of(dungeon).environment().light == Environment::Light::kDark;
}

std::vector<Lamp> LampsFor(Dungeon& dungeon, Position centre, int64_t radius) {
  std::vector<Lamp> lamps;
  DungeonCore::Of(dungeon).dispatcher.Tell(SeekingLamps{&lamps}, centre);
  radius = std::clamp<int64_t>(radius, 0, limits::kMaxSightCells);
  std::erase_if(lamps,
                [&](const Lamp& lamp) { return !IsNear(lamp.at, centre, radius + lamp.radius); });
  return lamps;
}

std::vector<Position> CellsLitBy(Dungeon& dungeon, const Lamp& lamp) {
  std::vector<Position> cells = CellsInLine(dungeon, lamp.at, lamp.radius);
  std::erase_if(cells, [&](Position cell) { return !lamp.Reaches(cell); });
  return cells;
}

void DropUnlit(Dungeon& dungeon, Position eye, int64_t radius, std::vector<Position>& cells) {
  if (!IsDark(dungeon) || cells.empty()) return;
  absl::flat_hash_set<Position> unlit(cells.begin(), cells.end());
  for (const Lamp& lamp : LampsFor(dungeon, eye, radius)) {
    if (unlit.empty()) break;
    for (const Position cell : CellsLitBy(dungeon, lamp)) unlit.erase(cell);
  }
  std::erase_if(
      cells, [&](Position cell) { return unlit.contains(cell) && !IsNear(eye, cell, kFeltCells); });
}

}  // namespace realmkeep::kit
