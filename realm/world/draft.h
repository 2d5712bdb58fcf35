#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "dungeon/schema/plan.h"
#include "realm/world/map_hints.h"
#include "realm/world/object_reader.h"
#include "realm/world/prototypes.h"

namespace realmkeep::world {

// A way into a dungeon: a portal, or the place where players start.
struct Arrival {
  source::Location where;
  // Empty for the dungeon that it leaves from.
  std::string dungeon;
  // If not empty, instead of `at`.
  std::string marker;
  std::optional<Position> at;
};

// A [[neighbour]], whose place may depend on its bounds.
struct Joint {
  enum class Side : uint8_t { kNorth, kSouth, kEast, kWest };
  static constexpr std::array<std::string_view, 4> kSideNames{"north", "south", "east", "west"};

  source::Location where;
  std::string dungeon;
  // Where its cell 0,0 lies; or else the side, and how far it is moved to the south or the east.
  std::optional<Position> at;
  Side side = Side::kNorth;
  int32_t shift = 0;
};

// One dungeon as read, with what has yet to be checked against the others.
struct Draft {
  DungeonPlan plan;
  size_t objects = 0;
  size_t state_bytes = 0;
  std::vector<AuthoredId> ids;
  std::vector<Arrival> portals;
  // Those that lead to a linked realm, with its name.
  std::vector<std::pair<source::Location, std::string>> portals_abroad;
  std::set<std::string> markers;
  std::vector<Joint> joints;
  MapHints hints;
  source::Report report;
};

// Puts objects into a draft, whichever kind of file they come from, and holds it to the limits.
class Drafter {
 public:
  struct Origin {
    source::Location object;
    // Where it sets its Portal, if it does.
    std::optional<source::Location> portal;
  };

  Drafter(const Vocabulary& vocabulary, const Prototypes& prototypes, Draft& draft)
      : vocabulary_(vocabulary), prototypes_(prototypes), draft_(draft) {}

  static Origin OriginOf(const source::Element& object);

  // Returns a number by which to place the spec, any number of times.
  uint32_t Define(ObjectSpec spec, Origin origin);

  // False once the dungeon is past its limit, which has then been reported.
  bool Place(uint32_t spec, Position at);

  // Lays properties over those that the cell has.
  void PatchCell(Position at, const std::vector<Patch>& patches, Origin origin);

  // Widens the bounds to take in `area`.
  void Cover(Bounds area);

  // Refuses a title that is not one short line.
  absl::Status Entitle(const source::Element& title);

  // Both report their mistakes. `layer` lacks only its sprite.
  void SetLight(const source::Element& name);
  void AddImageLayer(const source::Element& sprite, Environment::ImageLayer layer);

  // Whether that spec or its prototype has the property. Only for warnings, since a reader may know
  // prototypes by their names alone.
  bool Has(uint32_t spec, std::string_view property) const;

  // Call it once, last.
  void Finish();

  const Vocabulary& vocabulary() const { return vocabulary_; }
  const std::string& name() const { return draft_.plan.source.name; }
  Environment& environment() { return draft_.plan.environment; }
  MapHints& hints() { return draft_.hints; }
  source::Report& report() { return draft_.report; }

 private:
  struct Definition {
    Origin origin;
    size_t objects = 0;
    size_t state_bytes = 0;
    bool placed = false;
  };

  bool Count(size_t objects, size_t state_bytes, source::Location where);
  void NotePortal(const ObjectSpec& spec, Origin origin);
  void NoteMarkers(const ObjectSpec& spec);

  // The serialized state of a property, prototype and override together; unset if it is absent.
  std::optional<std::string> EffectiveState(const ObjectSpec& spec, const PropertyType* type) const;

  const Vocabulary& vocabulary_;
  const Prototypes& prototypes_;
  Draft& draft_;
  // Parallel to the plan's specs, and to its cells.
  std::vector<Definition> definitions_;
  std::vector<Origin> cell_origins_;
  absl::flat_hash_map<Position, size_t> cell_numbers_;
};

}  // namespace realmkeep::world
