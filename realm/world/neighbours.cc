#include "realm/world/neighbours.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "realm/world/map_rules.h"
#include "realm/world/tiled/layout.h"

namespace realmkeep::world {
namespace {

using source::Quoted;
using Neighbour = Environment::Neighbour;

Bounds Moved(Bounds area, Position by) {
  return {area.west + by.x, area.north + by.y, area.east + by.x, area.south + by.y};
}

Bounds Widened(Bounds area, int32_t by) {
  return {area.west - by, area.north - by, area.east + by, area.south + by};
}

bool Meet(Bounds a, Bounds b) {
  return a.west <= b.east && b.west <= a.east && a.north <= b.south && b.north <= a.south;
}

// Whether any of `area` can be seen from the edges of `own`.
bool LiesAhead(Bounds own, Bounds area) {
  return Meet(Widened(own, limits::kMaxGroundAheadCells), area) &&
         !(own.Contains({area.west, area.north}) && own.Contains({area.east, area.south}));
}

Position OriginOf(const Joint& joint, Bounds own, Bounds other) {
  if (joint.at) return *joint.at;
  const Position along{own.west - other.west + joint.shift, own.north - other.north + joint.shift};
  switch (joint.side) {
    case Joint::Side::kNorth:
      return {along.x, own.north - 1 - other.south};
    case Joint::Side::kSouth:
      return {along.x, own.south + 1 - other.north};
    case Joint::Side::kEast:
      return {own.east + 1 - other.west, along.y};
    case Joint::Side::kWest:
      break;
  }
  return {own.west - 1 - other.east, along.y};
}

// Adds what `other` has near the edges of `plan`, where no earlier neighbour lies.
void AddGroundAhead(const Neighbour& neighbour, const DungeonPlan& other, DungeonPlan& plan) {
  const Bounds own = *plan.bounds, view = Widened(own, limits::kMaxGroundAheadCells);
  const auto is_ahead = [&](Position at) {
    return view.Contains(at) && !own.Contains(at) && plan.environment.NeighbourAt(at) == &neighbour;
  };
  auto& [specs, placements] = plan.ahead;
  const auto add_spec = [&specs = specs](const std::string& prototype,
                                         const std::vector<Patch>& patches) {
    specs.push_back(
        {.prototype = prototype, .patches = patches, .contents = std::vector<ObjectSpec>()});
    return static_cast<uint32_t>(specs.size() - 1);
  };
  for (const auto& [at, patches] : other.cells) {
    const Position here = at + neighbour.origin;
    if (is_ahead(here)) placements.push_back({add_spec("", patches), here});
  }
  std::vector<std::optional<uint32_t>> copies(other.specs.size());
  for (const auto& [spec, at] : other.placements) {
    const Position here = at + neighbour.origin;
    if (!is_ahead(here)) continue;
    if (!copies[spec])
      copies[spec] = add_spec(other.specs[spec].prototype, other.specs[spec].patches);
    placements.push_back({*copies[spec], here});
  }
}

class Joiner {
 public:
  Joiner(const Atlas& atlas, source::Files& files, Drafts& drafts)
      : atlas_(atlas), files_(files), drafts_(drafts) {}

  Drafts Run() {
    for (auto& [name, draft] : drafts_) {
      for (const Joint& joint : draft.joints) Join(joint, draft);
    }
    std::set<std::string> layouts(atlas_.layouts.begin(), atlas_.layouts.end());
    for (std::string& path : ListedLayouts(files_.directory())) layouts.insert(std::move(path));
    for (const std::string& path : layouts) FollowLayout(path);

    for (auto& [name, draft] : drafts_) {
      for (const Neighbour& neighbour : draft.plan.environment.neighbours) {
        const DungeonPlan& other = Find(neighbour.dungeon)->plan;
        AddGroundAhead(neighbour, other, draft.plan);
        also_read_[name].insert(other.source.files.begin(), other.source.files.end());
      }
      for (const Joint& joint : draft.joints) CheckWayBack(joint, draft);
    }
    for (const auto& [name, paths] : also_read_) AddToSource(paths, drafts_[name].plan.source);
    return std::move(others_);
  }

 private:
  // A map of a layout, and the dungeon that it makes.
  struct Member {
    tiled::PlacedMap map;
    const Draft* draft = nullptr;
  };

  // Null if it has no file.
  const Draft* Find(const std::string& name) {
    if (const auto found = drafts_.find(name); found != drafts_.end()) return &found->second;
    const auto file = std::ranges::lower_bound(atlas_.dungeons, name, {}, &DungeonFile::name);
    if (file == atlas_.dungeons.end() || file->name != name) return nullptr;
    const auto [entry, is_new] = others_.try_emplace(name);
    if (is_new) atlas_.read(*file, entry->second);
    return &entry->second;
  }

  void Join(const Joint& joint, Draft& draft) {
    const Draft* const other = Find(joint.dungeon);
    const auto refuse = [&](std::string_view why) {
      draft.report.Error(joint.where, "{} cannot be a neighbour, as {}", Quoted(joint.dungeon),
                         why);
    };
    if (other == nullptr) return refuse("it has no file");
    if (!other->plan.bounds && other->report.errors() > 0) return refuse("its file has mistakes");
    if (!other->plan.bounds) return refuse("it has no bounds");
    if (!draft.plan.bounds) return refuse("this dungeon has no bounds");
    const Position origin = OriginOf(joint, *draft.plan.bounds, *other->plan.bounds);
    if (!origin.WithinLimits() ||
        !LiesAhead(*draft.plan.bounds, Moved(*other->plan.bounds, origin))) {
      return refuse("it would lie along none of this dungeon's edges");
    }
    Add(*other, origin, joint.where, draft, draft.report);
  }

  static void Add(const Draft& other, Position origin, source::Location where, Draft& draft,
                  source::Report& report) {
    std::vector<Neighbour>& neighbours = draft.plan.environment.neighbours;
    const Neighbour neighbour{other.plan.source.name, origin, Moved(*other.plan.bounds, origin)};
    if (std::ranges::count(neighbours, neighbour) > 0) return;
    if (neighbours.size() < limits::kMaxNeighbours) return neighbours.push_back(neighbour);
    report.Error(where, "this takes the dungeon {} past the limit of {} neighbours",
                 Quoted(draft.plan.source.name), limits::kMaxNeighbours);
  }

  void CheckWayBack(const Joint& joint, Draft& draft) {
    const auto other = drafts_.find(joint.dungeon);
    if (other == drafts_.end() || draft.report.errors() > 0 || other->second.report.errors() > 0)
      return;
    const Position origin = OriginOf(joint, *draft.plan.bounds, *other->second.plan.bounds);
    const Position back{-origin.x, -origin.y};
    const std::string& name = draft.plan.source.name;
    if (std::ranges::any_of(other->second.plan.environment.neighbours, [&](const Neighbour& it) {
          return it.dungeon == name && it.origin == back;
        })) {
      return;
    }
    // Opposite sides are next to each other in the list.
    std::string place =
        joint.at
            ? fmt::format("at = [{}, {}]", back.x, back.y)
            : fmt::format("side = \"{}\"", Joint::kSideNames[static_cast<size_t>(joint.side) ^ 1]);
    if (joint.shift != 0) place += fmt::format("\nshift = {}", -joint.shift);
    draft.report.Advise(
        joint.where,
        fmt::format("nobody can walk back over this edge; put this in dungeons/{}.toml:",
                    joint.dungeon),
        fmt::format("[[neighbour]]\ndungeon = {}\n{}", Quoted(name), place));
  }

  // Empty if the map makes none.
  std::string DungeonOf(const std::string& map) {
    if (!dungeons_by_map_) {
      dungeons_by_map_.emplace();
      for (const DungeonFile& dungeon : atlas_.dungeons) {
        dungeons_by_map_->emplace(MapOf(files_.directory(), dungeon), dungeon.name);
      }
    }
    const auto found = dungeons_by_map_->find(map);
    return found != dungeons_by_map_->end() && !map.empty() ? found->second : "";
  }

  void FollowLayout(const std::string& path) {
    source::Report& report = files_.report();
    const source::Report::Lenience lenience(report, "no edges are joined there");
    const std::optional<source::File> file = files_.Read(path);
    if (!file) return;
    const std::vector<tiled::PlacedMap> maps = tiled::ReadLayout(*file, files_);
    const auto is_wanted = [&](const auto& map) { return drafts_.contains(DungeonOf(map.path)); };
    if (!maps.empty() && drafts_.size() < atlas_.dungeons.size() &&
        std::ranges::none_of(maps, is_wanted))
      return;

    std::vector<Member> members;
    for (const tiled::PlacedMap& map : maps) {
      const Draft* const draft = Find(DungeonOf(map.path));
      if (draft == nullptr) report.Error(map.where, "the map {} is no dungeon", Quoted(map.path));
      if (draft != nullptr && draft->plan.bounds && draft->plan.environment.tile_width > 0)
        members.push_back({map, draft});
    }
    for (const Member& member : members) {
      const auto wanted = drafts_.find(member.draft->plan.source.name);
      if (wanted == drafts_.end()) continue;
      also_read_[wanted->first].insert(path);
      for (const Member& other : members) JoinMaps(member, other, wanted->second);
    }
  }

  void JoinMaps(const Member& member, const Member& other, Draft& draft) {
    const Environment &ours = draft.plan.environment, &theirs = other.draft->plan.environment;
    const tiled::Point apart = other.map.corner - member.map.corner;
    const tiled::Point cells{apart.x / ours.tile_width, apart.y / ours.tile_height};
    if (other.draft == &draft || !(std::abs(cells.x) + std::abs(cells.y) <= limits::kMaxCoordinate))
      return;
    const Position origin{static_cast<int32_t>(std::lround(cells.x)),
                          static_cast<int32_t>(std::lround(cells.y))};
    if (!LiesAhead(*draft.plan.bounds, Moved(*other.draft->plan.bounds, origin))) return;
    if (ours.tile_width == theirs.tile_width && ours.tile_height == theirs.tile_height) {
      return Add(*other.draft, origin, other.map.where, draft, files_.report());
    }
    files_.report().Error(member.map.where, "the tiles of this map and of {} differ in size",
                          Quoted(other.map.path));
  }

  // So that an edit to any of them shows that the dungeon is due for a rebuild.
  void AddToSource(std::set<std::string> paths, PlanSource& source) const {
    source::Report unheard;
    source::Files again(files_.directory(), unheard);
    for (const std::string& path : source.files) {
      again.Read(path);
      paths.erase(path);
    }
    for (const std::string& path : paths) again.Read(path);
    source.files = again.paths();
    source.digest = again.digest();
  }

  const Atlas& atlas_;
  source::Files& files_;
  Drafts& drafts_;
  Drafts others_;
  std::optional<std::map<std::string, std::string>> dungeons_by_map_;
  // The files that each dungeon's plan depends on through its neighbours.
  std::map<std::string, std::set<std::string>> also_read_;
};

}  // namespace

Drafts JoinNeighbours(const Atlas& atlas, source::Files& files, Drafts& drafts) {
  return Joiner(atlas, files, drafts).Run();
}

}  // namespace realmkeep::world
