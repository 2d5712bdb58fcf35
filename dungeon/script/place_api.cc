#include <algorithm>
#include <cstdlib>
#include <limits>

#include "dungeon/script/api.h"
#include "dungeon/script/events.h"

namespace realmkeep::script {
namespace {

int64_t DistanceBetween(Position a, Position b) {
  return std::max(std::abs(int64_t{a.x} - b.x), std::abs(int64_t{a.y} - b.y));
}

int Offset(Engine& engine) {
  const Position from = CellAt(engine, 1);
  const auto step = [&](int index) {
    constexpr int64_t kMost = 2 * int64_t{limits::kMaxCoordinate};
    return index == 4 && lua_isnoneornil(engine.lua(), index)
               ? 0
               : engine.stack().IntegerAt(index, -kMost, kMost);
  };
  const auto cell = Position::Checked(from.x + step(2), from.y + step(3), from.z + step(4));
  if (!cell.ok()) Fail(engine.lua(), "{}", MessageOf(cell.status()));
  return engine.stack().Return(*cell);
}

int Distance(Engine& engine) {
  const Position a = CellAt(engine, 1), b = CellAt(engine, 2);
  return a.z == b.z ? engine.stack().Return(DistanceBetween(a, b))
                    : engine.stack().Return(std::numeric_limits<double>::infinity());
}

// Those with the property that the argument names, if it is there; all of them if not.
std::vector<GameObject> Having(Engine& engine, int index, std::vector<GameObject> objects) {
  engine.vm().Charge(2 * std::ssize(objects));
  if (lua_isnoneornil(engine.lua(), index)) return objects;
  const PropertyType* type = FindTypeAt(engine, index);
  const DungeonCore& core = engine.core();
  std::erase_if(objects, [&](GameObject object) {
    return type == nullptr || core.table.StateOf(core.Resolve(object), *type) == nullptr;
  });
  return objects;
}

int ObjectsAt(Engine& engine) {
  const Place place = engine.stack().PlaceAt(1);
  return engine.stack().Return(Having(
      engine, 2,
      place.is_cell() ? engine.core().ObjectsAt(place.position()) : place.holder().children()));
}

int Near(Engine& engine) {
  const Position centre = CellAt(engine, 1);
  const auto range =
      static_cast<int32_t>(engine.stack().IntegerAt(2, 0, limits::kMaxEventRangeCells));
  std::vector<GameObject> found;
  for (int32_t ring = 0; ring <= range; ++ring) {
    engine.vm().Charge(16 * ring);
    for (int32_t y = -ring; y <= ring; ++y) {
      for (int32_t x = -ring; x <= ring; x += std::abs(y) == ring ? 1 : 2 * ring) {
        const std::vector<GameObject> here = engine.core().ObjectsAt(centre + Position{x, y});
        found.insert(found.end(), here.begin(), here.end());
      }
    }
  }
  return engine.stack().Return(Having(engine, 3, std::move(found)));
}

int Ground(Engine& engine) { return engine.stack().Return(engine.core().Cell(CellAt(engine, 1))); }

int Blocker(Engine& engine) {
  const Position cell = CellAt(engine, 1);
  const GameObject mover =
      lua_isnoneornil(engine.lua(), 2) ? GameObject() : engine.stack().ObjectAt(2);
  return engine.stack().Return(engine.core().FindBlocker(mover, cell).object);
}

int Announce(Engine& engine) {
  const Position cell = CellAt(engine, 1);
  ScriptEvent event;
  const EventId id = ScriptEventAt(engine, 2, event);
  const Veto veto = engine.core().dispatcher.Ask(id, &event, cell, cell);
  return engine.stack().Return(veto);
}

constexpr Function kPlaceMethods[] = {
    {"announce", Announce, 100}, {"blocker", Blocker, 50}, {"distance", Distance},
    {"ground", Ground, 200},     {"near", Near},           {"objects", ObjectsAt},
    {"offset", Offset},
};

}  // namespace

std::span<const Function> PlaceMethods() { return kPlaceMethods; }

bool PushPlaceAttribute(Engine& engine, std::string_view key) {
  Stack& stack = engine.stack();
  if (key == "holder") {
    stack.KindAt(1) == Stack::Kind::kInside ? stack.PushHolderOf(1) : stack.Push(std::nullopt);
    return true;
  }
  if (key != "x" && key != "y" && key != "z") return false;
  const Position cell = CellAt(engine, 1);
  stack.Push(key == "x" ? cell.x : key == "y" ? cell.y : cell.z);
  return true;
}

Position CellAt(Engine& engine, int index) {
  const Place place = engine.stack().PlaceAt(index);
  if (!place.is_cell() && !place.holder())
    Fail(engine.lua(), "that object is elsewhere or gone, so it has no cell");
  return place.position();
}

std::vector<GameObject> ObjectsHaving(Engine& engine, int index) {
  return Having(engine, index, engine.core().Objects());
}

}  // namespace realmkeep::script
