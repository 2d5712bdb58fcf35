#pragma once

// Reads a world directory's authored files. It writes nothing, and any thread may call it.

#include <absl/status/statusor.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dungeon/schema/logic.h"
#include "dungeon/schema/plan.h"
#include "realm/world/diagnostic.h"
#include "realm/world/settings.h"

namespace realmkeep {

namespace script {
struct Program;
}

// The kinds of property that a world may use.
struct WorldTypes {
  // Null if its scripts have mistakes.
  std::shared_ptr<const PropertyTypes> types;
  // Those mistakes, and warnings.
  std::vector<Diagnostic> diagnostics;
  // What the types were made from.
  PropertyRegistry properties;
  std::shared_ptr<const script::Program> scripts;
  // As far as scripts declare it.
  Logic logic;
  // The text of each script, by its path.
  std::map<std::string, std::string> texts;
};

// Adds the properties of the world's scripts to the native ones. `saved` is null for a realm with
// no past. It fails only for what is no fault of a script.
absl::StatusOr<WorldTypes> ReadTypes(const std::filesystem::path& directory,
                                     const PropertyRegistry& native, const proto::Catalog* saved);

struct WorldReadOptions {
  // Which dungeon files to read, by dungeon name; all if null.
  std::function<bool(std::string_view name)> wanted;
  // Dungeons that have no file, and that portals may lead to all the same.
  std::vector<std::string> other_dungeons;
  // The images that are served for the Tiled maps of dungeons that are not read.
  std::set<std::string> other_images;
  // Called as dungeon files are read, by one thread at a time.
  std::function<void(size_t done, size_t total)> progress;
};

struct World {
  // If so, only `diagnostics` is to be relied on.
  bool has_errors() const;

  // Every mistake and warning, by file and position.
  std::vector<Diagnostic> diagnostics;
  Settings settings;
  std::vector<PrototypeSpec> prototypes;
  std::shared_ptr<const interaction::Library> interactions;
  // Null without a messages.toml.
  std::shared_ptr<const Phrasebook> phrasebook;
  // Every dungeon that has a file, read or not; sorted.
  std::vector<std::string> dungeon_names;
  // The dungeons that were read.
  std::map<std::string, DungeonPlan> plans;
  // What building those would make: objects, their contents, and cells with properties.
  size_t objects = 0;
  // The text of each file of prototypes, interactions or messages, by its path.
  std::map<std::string, std::string> texts;
};

// Puts together what the scripts and the other files give a catalog.
Logic LogicOf(const WorldTypes& types, const World& world);

// Reads dungeon files on all cores.
World ReadWorld(const std::filesystem::path& directory, const PropertyTypes& types,
                const WorldReadOptions& options = {});

// Reads realm.toml alone, and takes the prototypes and dungeons that it names on trust. Only
// `diagnostics` and `settings` are filled in.
World ReadSettingsAlone(const std::filesystem::path& directory);

// Reads everything, scripts included, as for a realm with no past. Its plans are left empty.
absl::StatusOr<World> CheckWorld(const std::filesystem::path& directory,
                                 const PropertyRegistry& native,
                                 const WorldReadOptions& options = {});

// Those of its dungeon files. It reads none of them.
std::vector<std::string> DungeonNamesIn(const std::filesystem::path& directory);

// Whether reading the dungeon file again would read other text than it did for `source`. Parses
// nothing, so it costs far less than reading.
bool HasChanged(const std::filesystem::path& directory, const PlanSource& source);

}  // namespace realmkeep
