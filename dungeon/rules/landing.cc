#include "dungeon/rules/landing.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cstdlib>
#include <queue>
#include <tuple>
#include <utility>
#include <vector>

#include "dungeon/events.h"
#include "dungeon/objects/character.h"
#include "dungeon/objects/traits.h"

namespace realmkeep {
namespace {

// A side of a wall with so many cells is as roomy as any.
constexpr size_t kRoomyCells = 256;

constexpr Position kSides[] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};

class LandingSearch {
 public:
  LandingSearch(DungeonCore& core, const Landing& landing) : core_(core), landing_(landing) {}

  std::optional<Position> Run() const {
    const Blocker blocker = BlockerOn(landing_.named);
    if (!blocker.is_there) return landing_.named;
    if (!blocker.is_wall) return NearestFree(landing_.named);
    const std::vector<Position> sides = SidesOf(blocker.object);
    if (sides.empty()) return std::nullopt;
    return NearestFree(Choose(sides));
  }

  bool IsWalledOff() const { return BlockerOn(landing_.named).is_wall; }

 private:
  struct Blocker {
    bool is_there = false;
    bool is_wall = false;
    GameObject object;
  };

  // A wall comes first, though a creature stand in it.
  Blocker BlockerOn(Position cell) const {
    const Veto veto = core_.FindBlocker(landing_.mover, cell);
    if (!veto) return {};
    const auto stands_firm = [&](GameObject it) {
      return StandsFirm(core_.table, core_.Resolve(it));
    };
    if (!veto.object || stands_firm(veto.object)) return {true, true, veto.object};
    for (const GameObject other : core_.ObjectsAt(cell)) {
      if (stands_firm(other) && KeepsOut(core_, other, landing_.mover)) return {true, true, other};
    }
    return {true, false, veto.object};
  }

  bool Exists(Position cell) const {
    const bool is_inside =
        core_.saved_bounds ? core_.saved_bounds->Contains(cell) : cell.WithinLimits();
    return is_inside && !(landing_.was_walled && landing_.was_walled(cell));
  }

  bool IsInRange(Position cell) const {
    return std::abs(cell.x - landing_.named.x) <= landing_.radius &&
           std::abs(cell.y - landing_.named.y) <= landing_.radius && Exists(cell);
  }

  Position NearestFree(Position start) const {
    // The square of the distance, y and x.
    using Rank = std::tuple<int, int, int>;
    std::priority_queue<Rank, std::vector<Rank>, std::greater<>> frontier;
    frontier.emplace(0, start.y, start.x);
    absl::flat_hash_set<Position> seen{start};
    while (!frontier.empty()) {
      const Position cell{std::get<2>(frontier.top()), std::get<1>(frontier.top()), start.z};
      frontier.pop();
      const Blocker blocker = BlockerOn(cell);
      if (!blocker.is_there) return cell;
      if (cell != start && !CanPass(blocker)) continue;
      for (const Position side : kSides) {
        const Position next = cell + side;
        if (!IsInRange(next) || !seen.insert(next).second) continue;
        const int x = next.x - start.x, y = next.y - start.y;
        frontier.emplace(x * x + y * y, next.y, next.x);
      }
    }
    return start;
  }

  bool CanPass(const Blocker& blocker) const {
    return !blocker.is_wall && (!landing_.is_new || IsCharacter(blocker.object.id()) ||
                                landing_.is_new(blocker.object));
  }

  // The nearest cells without a wall, looking through the walls that belong with `first`.
  std::vector<Position> SidesOf(GameObject first) const {
    std::vector<Position> sides, walled{landing_.named};
    absl::flat_hash_set<Position> seen{landing_.named};
    while (sides.empty() && !walled.empty()) {
      for (const Position cell : std::exchange(walled, {})) {
        for (const Position side : kSides) {
          const Position next = cell + side;
          if (!IsInRange(next) || !seen.insert(next).second) continue;
          const Blocker blocker = BlockerOn(next);
          if (!blocker.is_wall) {
            sides.push_back(next);
          } else if (landing_.is_new ? landing_.is_new(blocker.object)
                                     : blocker.object.prototype() == first.prototype()) {
            walled.push_back(next);
          }
        }
      }
    }
    return sides;
  }

  // What a door or a wall shuts away is as a rule the smaller side.
  Position Choose(const std::vector<Position>& sides) const {
    std::optional<Position> whence;
    landing_.mover.Send(AskingWhence{&whence});
    if (whence && std::ranges::count(sides, *whence) > 0) return *whence;
    Position roomiest = sides.front();
    size_t most = 0;
    absl::flat_hash_set<Position> unmeasured(sides.begin(), sides.end());
    for (const Position side : sides) {
      if (most >= kRoomyCells || !unmeasured.contains(side)) continue;
      const size_t room = Measure(side, most, unmeasured);
      if (room > most) std::tie(roomiest, most) = std::pair(side, room);
    }
    return roomiest;
  }

  // Counts the cells that can be walked to, and strikes them off `unmeasured`. With none left
  // there, it need only beat `most`.
  size_t Measure(Position start, size_t most, absl::flat_hash_set<Position>& unmeasured) const {
    std::vector<Position> room{start};
    absl::flat_hash_set<Position> seen{start};
    unmeasured.erase(start);
    for (size_t i = 0; i < room.size() && room.size() < kRoomyCells; ++i) {
      if (unmeasured.empty() && room.size() > most) break;
      for (const Position side : kSides) {
        const Position next = room[i] + side;
        if (!Exists(next) || !seen.insert(next).second || BlockerOn(next).is_wall) continue;
        room.push_back(next);
        unmeasured.erase(next);
      }
    }
    return room.size();
  }

  DungeonCore& core_;
  const Landing& landing_;
};

}  // namespace

std::optional<Position> FindLanding(DungeonCore& core, const Landing& landing) {
  return LandingSearch(core, landing).Run();
}

bool IsWalledOff(DungeonCore& core, GameObject mover, Position cell) {
  return LandingSearch(core, {mover, cell}).IsWalledOff();
}

bool KeepsOut(DungeonCore& core, GameObject wall, GameObject mover) {
  if (!wall || wall.parent()) return false;
  const Savepoint read_only(core);
  return static_cast<bool>(wall.Send(Blocks{mover, wall.position()}));
}

bool SendToStart(DungeonCore& core, GameObject character) {
  const Destination& start = core.catalog->logic().manners.start;
  if (!IsCharacter(character.id()) || start.dungeon.empty()) return false;
  const Slot slot = core.Resolve(character);
  if (start.dungeon == core.name()) {
    core.funnel.Move(slot, {.at = FindLanding(core, {character, start.at}).value_or(start.at)});
  } else if (!core.table[slot].leaving) {
    core.travel.Expel(character, start, nullptr);
  }
  return true;
}

}  // namespace realmkeep
