#include "dungeon/kit/spawner.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "dungeon/core.h"
#include "dungeon/kit/area.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/derived.h"
#include "dungeon/kit/queries.h"
#include "dungeon/kit/rays.h"
#include "dungeon/kit/walls.h"
#include "dungeon/properties/obstacle.h"

namespace realmkeep::kit {

namespace {

constexpr std::string_view kFirstFill = "fill";

// A false alarm is harmless, since the spawner counts for itself when the timer fires.
void Wake(const Spawner::Self& spawner) {
  if (spawner->waiting()) return;
  spawner.Edit().set_waiting(true);
  spawner.After(Milliseconds(spawner->every_ms()));
}

int64_t Shortfall(const Spawner::Self& spawner) {
  return spawner->prototype().empty() ? 0 : int64_t{spawner->count()} - spawner->offspring_size();
}

void ForgetTheLost(const Spawner::Self& spawner) {
  auto& ids = *spawner.Edit().mutable_offspring();
  const auto is_lost = [&](const std::string& id) {
    const GameObject object = FindById(spawner.object(), id);
    return !object.Get<Offspring>() || !object.place().is_cell() || IsDead(object);
  };
  ids.erase(std::remove_if(ids.begin(), ids.end(), is_lost), ids.end());
}

std::vector<Position> CellsAround(const Spawner::Self& spawner) {
  const GameObject object = spawner.object();
  std::vector<Position> cells =
      CellsInLine(spawner.dungeon(), object.position(), spawner->radius());
  const auto radius = std::min<uint32_t>(spawner->radius(), limits::kMaxSightCells);
  KeepThoseOnThisSide(spawner.dungeon(), object.position(), static_cast<int>(radius), cells);
  // An Obstacle does not block itself, and it is the spawner that asks first.
  if (object.Get<Obstacle>()) std::erase(cells, object.position());
  return cells;
}

// False if the cell keeps out that kind of thing, which can be asked only once there is one.
absl::StatusOr<bool> MakeOn(const Spawner::Self& spawner, Position cell) {
  proto::Offspring origin;
  origin.set_spawner(spawner.object().id().ToString());
  const std::string prototype = spawner->prototype();
  Savepoint savepoint(spawner.dungeon());
  RK_ASSIGN_OR_RETURN(const GameObject made, spawner.dungeon().Spawn(prototype, cell));
  RK_RETURN_IF_ERROR(made.Add<Offspring>(origin));
  if (made.place() == cell && !IsFreeFor(made, cell)) return false;
  spawner.Edit().add_offspring(made.id().ToString());
  savepoint.Keep();
  return true;
}

// An area may be large and is as a rule mostly free, so its cells are not listed. A random stride
// that shares no factor with their number comes to each of them once.
absl::StatusOr<bool> MakeOneIn(const Spawner::Self& spawner, uint64_t width, uint64_t height) {
  const GameObject object = spawner.object();
  const uint64_t cells = std::min<uint64_t>(width * height, limits::kMaxAreaCells);
  if (cells == 0) return false;
  uint64_t index = spawner.dungeon().random().Below(cells);
  uint64_t stride = 1 + spawner.dungeon().random().Below(cells);
  while (std::gcd(stride, cells) != 1) ++stride;
  for (uint64_t tries = 0; tries < cells; ++tries, index = (index + stride) % cells) {
    const Position cell = object.position() + Position{static_cast<int32_t>(index % width),
                                                       static_cast<int32_t>(index / width)};
    if (!Covers(object, cell) || !IsFreeFor(object, cell)) continue;
    RK_ASSIGN_OR_RETURN(const bool is_made, MakeOn(spawner, cell));
    if (is_made) return true;
  }
  return false;
}

// False if no cell will take one.
absl::StatusOr<bool> MakeOne(const Spawner::Self& spawner) {
  if (const auto area = spawner.object().Get<Area>()) {
    return MakeOneIn(spawner, area->width(), area->height());
  }
  for (std::vector<Position> cells = CellsAround(spawner); !cells.empty(); cells.pop_back()) {
    std::swap(cells[spawner.dungeon().random().Below(cells.size())], cells.back());
    if (!IsFreeFor(spawner.object(), cells.back())) continue;
    RK_ASSIGN_OR_RETURN(const bool is_made, MakeOn(spawner, cells.back()));
    if (is_made) return true;
  }
  return false;
}

absl::Status Make(const Spawner::Self& spawner, int64_t most) {
  for (; most > 0 && spawner && Shortfall(spawner) > 0; --most) {
    RK_ASSIGN_OR_RETURN(const bool is_made, MakeOne(spawner));
    if (!is_made) break;
  }
  return absl::OkStatus();
}

}  // namespace

void AlertSpawner(GameObject offspring) {
  const auto origin = offspring.Get<Offspring>();
  if (!origin) return;
  if (const auto spawner = FindById(offspring, origin->spawner()).Get<Spawner>()) Wake(spawner);
}

absl::Status Spawner::Validate(const State& state) {
  RK_RETURN_IF_ERROR(CheckAtMost("count", state.count(), limits::kMaxSpawnerCount));
  RK_RETURN_IF_ERROR(CheckAtMost("radius", state.radius(), limits::kMaxSightCells));
  RK_RETURN_IF_ERROR(
      CheckAtMost("the length of offspring", state.offspring_size(), limits::kMaxSpawnerCount));
  return CheckPositive("every_ms", state.every_ms());
}

// It needs only its own cell, but a range that others use too costs a dungeon nothing more.
void Spawner::Subscribe(Subscriptions& on) { on.Hear<&OnArrived>(limits::kMaxNoticeCells); }

void Spawner::OnAdded(Self self) { self.After(Duration::zero(), kFirstFill); }

void Spawner::OnEdited(Self self) {
  // The timer starts again, as the edit may have shortened it.
  self.Edit().clear_waiting();
  Wake(self);
}

void Spawner::OnArrived(Self self, const Arrived& arrival) {
  if (arrival.traveller == self.object() || arrival.traveller.Holds(self.object())) Wake(self);
}

void Spawner::OnTimer(Self self, const TimerFired& timer) {
  const bool first = timer.name == kFirstFill;
  // Or spawners that make spawners would fill the dungeon in no time.
  if (first && self.object().Get<Offspring>()) return Wake(self);
  if (!first) self.Edit().clear_waiting();
  ForgetTheLost(self);
  const absl::Status made = Make(self, first ? self->count() : 1);
  if (Shortfall(self) > 0) Wake(self);
  if (made.ok() || !self) return;
  DungeonCore& core = DungeonCore::Of(self.dungeon());
  core.Complain(fmt::format("Spawner of {} made nothing: {}",
                            core.Describe(core.Resolve(self.object())), MessageOf(made)));
}

void Offspring::Subscribe(Subscriptions& on) { on.Hear<&OnMoving>(kDestinationCell); }

void Offspring::OnRemoved(Self self) { AlertSpawner(self.object()); }

// This is the last that a traveller hears in the dungeon that it leaves.
void Offspring::OnMoving(Self self, const Moving& move) {
  if (move.mover == self.object() && move.to == Place()) AlertSpawner(move.mover);
}

void Offspring::OnMoved(Self self, const Moved& move) {
  if (move.mover == self.object() && !move.to.is_cell()) AlertSpawner(move.mover);
}

}  // namespace realmkeep::kit
