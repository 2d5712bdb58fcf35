#include "realm/world/world.h"

#include <absl/strings/str_split.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "realm/world/assignment.h"
#include "realm/world/cross_checks.h"
#include "realm/world/dungeon_file.h"
#include "realm/world/interactions.h"
#include "realm/world/map_script.h"
#include "realm/world/messages.h"
#include "realm/world/neighbours.h"
#include "realm/world/scripts.h"
#include "realm/world/secret.h"
#include "realm/world/settings_file.h"
#include "realm/world/source/assets.h"

namespace realmkeep {
namespace {

world::Drafts ReadDungeons(const std::filesystem::path& directory,
                           const std::vector<world::DungeonFile>& dungeons,
                           const world::Vocabulary& vocabulary, const world::Prototypes& prototypes,
                           const WorldReadOptions& options) {
  world::Drafts drafts;
  std::vector<std::pair<const world::DungeonFile*, world::Draft*>> jobs;
  for (const world::DungeonFile& dungeon : dungeons) {
    if (!options.wanted || options.wanted(dungeon.name)) {
      jobs.emplace_back(&dungeon, &drafts[dungeon.name]);
    }
  }
  std::mutex progress_mutex;
  size_t done = 0;
  tbb::parallel_for(size_t{0}, jobs.size(), [&](size_t i) {
    ReadDungeonFile(directory, *jobs[i].first, vocabulary, prototypes, *jobs[i].second);
    const std::scoped_lock lock(progress_mutex);
    if (options.progress) options.progress(++done, jobs.size());
  });
  return drafts;
}

std::set<std::string> ImagesOfMaps(const world::Drafts& drafts, const WorldReadOptions& options) {
  std::set<std::string> images = options.other_images;
  for (const auto& [name, draft] : drafts) {
    images.insert(draft.plan.source.images.begin(), draft.plan.source.images.end());
  }
  return images;
}

// A file that is missing is only a warning, as a world is also checked away from where it runs.
void CheckSecret(const Settings& settings, source::Files& files) {
  const source::Location where = files.StartOf(world::kSettingsPath);
  if (settings.bridge_connect.empty()) return;
  if (!settings.bridge_secret.empty()) {
    if (const auto exposure = ExposureOf(files.directory() / world::kSettingsPath)) {
      files.report().Warn(where, "{}, or use bridge.secret_file", *exposure);
    }
  }
  if (settings.bridge_secret_file.empty()) return;
  const std::filesystem::path file = files.directory() / settings.bridge_secret_file;
  if (const absl::Status read = ReadSecret(file).status(); !read.ok()) {
    files.report().Warn(where, "bridge.secret_file: {}", MessageOf(read));
  } else if (files.LiesWithin(settings.bridge_secret_file, source::kAssets)) {
    files.report().Error(where, "bridge.secret_file is under assets/, which anyone may fetch");
  } else if (const auto exposure = ExposureOf(file)) {
    files.report().Warn(where, "{}", *exposure);
  }
}

void CheckPassword(const Settings& settings, source::Files& files) {
  if (!settings.cluster || !HoldsPassword(settings.cluster->postgres)) return;
  if (const auto exposure = ExposureOf(files.directory() / world::kSettingsPath)) {
    files.report().Warn(files.StartOf(world::kSettingsPath),
                        "{}, or give the database's address in $REALM_POSTGRES", *exposure);
  }
}

// No link inside assets/ is followed out of it, but the folder itself may be one.
void CheckAssetsAreWithin(source::Files& files) {
  const std::string assets(source::kAssets);
  std::error_code error;
  const std::filesystem::path real = canonical(files.directory() / assets, error);
  if (error || files.LiesWithin(assets, ".")) return;
  files.report().Warn(files.StartOf("assets"),
                      "anyone may fetch all that is in this folder, though it is outside the "
                      "world, at {}",
                      real.string());
}

void GiveHints(const world::Drafts& drafts, bool are_all, source::Report& report) {
  world::MapHints hints;
  for (const auto& [name, draft] : drafts) {
    // The rule that a hint would ask for may be the one with the mistake.
    if (draft.report.errors() > 0) return;
    hints.Merge(draft.hints);
  }
  hints.Give(are_all, report);
}

void AddDiagnostics(const source::Report& report, std::vector<Diagnostic>& diagnostics) {
  for (const auto& [where, message, warning, unlisted, mend] : report.findings()) {
    std::string text = Printable(message);
    if (unlisted > 0) text += fmt::format(" (and {} more like it in this file)", unlisted);
    for (const absl::string_view line : absl::StrSplit(mend, '\n', absl::SkipEmpty())) {
      text.append("\n    ").append(Printable({line.data(), line.size()}));
    }
    diagnostics.push_back({*where.path, where.line, where.column, std::move(text), warning});
  }
}

}  // namespace

bool World::has_errors() const { return !std::ranges::all_of(diagnostics, &Diagnostic::warning); }

absl::StatusOr<WorldTypes> ReadTypes(const std::filesystem::path& directory,
                                     const PropertyRegistry& native, const proto::Catalog* saved) {
  source::Report report;
  source::Files files(directory, report);
  WorldTypes result{.properties = native};
  files.CopyTo(result.texts);
  result.scripts = world::ReadScripts(files, result.properties, result.logic);
  AddDiagnostics(report, result.diagnostics);
  std::ranges::sort(result.diagnostics);
  if (report.errors() > 0) return result;
  RK_ASSIGN_OR_RETURN(result.types, PropertyTypes::Create(result.properties, saved));
  return result;
}

Logic LogicOf(const WorldTypes& types, const World& world) {
  Logic logic = types.logic;
  logic.interactions = world.interactions;
  logic.phrasebook = world.phrasebook;
  logic.services = world.settings.services;
  logic.links = world.settings.links;
  if (world.settings.players) logic.manners = world.settings.players->manners;
  logic.parse_assignment = ParseAssignment;
  return logic;
}

World ReadWorld(const std::filesystem::path& directory, const PropertyTypes& types,
                const WorldReadOptions& options) {
  World result;
  const std::filesystem::path settings_path = directory / world::kSettingsPath;
  if (std::error_code ignored;
      status(settings_path, ignored).type() == std::filesystem::file_type::not_found) {
    result.diagnostics.push_back(
        {.path = settings_path.string(),
         .message = "there is no such file, so this is not a world directory; make one with "
                    "`realmctl init DIR`"});
    return result;
  }

  source::Report report;
  source::Files files(directory, report);
  world::Vocabulary vocabulary(types);
  std::vector<std::string> layouts;
  const std::vector<world::DungeonFile> dungeons = world::ListDungeonFiles(files, &layouts);
  for (const world::DungeonFile& dungeon : dungeons) {
    vocabulary.dungeons.Add(dungeon.name);
    result.dungeon_names.push_back(dungeon.name);
  }
  for (const std::string& name : options.other_dungeons) {
    if (!vocabulary.dungeons.Find(name)) vocabulary.dungeons.Add(name);
  }
  files.CopyTo(result.texts);
  world::InteractionFiles interactions(files, vocabulary.interactions);
  world::Prototypes prototypes(files, vocabulary);
  result.interactions = interactions.Define(vocabulary);
  auto [settings, start, landings] = ReadSettings(directory, vocabulary, report);
  CheckSecret(settings, files);
  CheckPassword(settings, files);
  CheckAssetsAreWithin(files);
  world::Drafts drafts = ReadDungeons(directory, dungeons, vocabulary, prototypes, options);
  const auto read_other = [&](const world::DungeonFile& dungeon, world::Draft& draft) {
    ReadDungeonFile(directory, dungeon, vocabulary, prototypes, draft);
  };
  source::Files layout_files(directory, report);
  const world::Drafts neighbours =
      JoinNeighbours({dungeons, layouts, read_other}, layout_files, drafts);
  GiveHints(drafts, drafts.size() == dungeons.size(), report);
  CheckAcrossDungeons(drafts);
  CheckPortalsAbroad(drafts, settings);
  if (start) landings.push_back(*start);
  for (const world::Arrival& landing : landings) {
    if (drafts.contains(landing.dungeon)) CheckArrival(landing, drafts[landing.dungeon], report);
  }
  vocabulary.images.Check(directory, ImagesOfMaps(drafts, options), report);

  result.phrasebook = world::ReadMessages(files);
  result.settings = std::move(settings);
  result.prototypes = std::move(prototypes).TakeSpecs();
  AddDiagnostics(report, result.diagnostics);
  for (auto& [name, draft] : drafts) {
    AddDiagnostics(draft.report, result.diagnostics);
    result.objects += draft.objects;
    result.plans.emplace(name, std::move(draft.plan));
  }
  // Maps that share a tileset each find the mistakes in it.
  std::ranges::sort(result.diagnostics);
  const auto repeats = std::ranges::unique(result.diagnostics);
  result.diagnostics.erase(repeats.begin(), repeats.end());
  return result;
}

World ReadSettingsAlone(const std::filesystem::path& directory) {
  source::Report report;
  source::Files files(directory, report);
  const PropertyTypes no_types;
  world::Vocabulary vocabulary(no_types);
  vocabulary.prototypes.AddBrokenFile(std::nullopt);
  vocabulary.dungeons.AddBrokenFile(std::nullopt);
  World result{.settings = ReadSettings(directory, vocabulary, report).settings};
  CheckSecret(result.settings, files);
  CheckPassword(result.settings, files);
  CheckAssetsAreWithin(files);
  AddDiagnostics(report, result.diagnostics);
  std::ranges::sort(result.diagnostics);
  return result;
}

absl::StatusOr<World> CheckWorld(const std::filesystem::path& directory,
                                 const PropertyRegistry& native, const WorldReadOptions& options) {
  RK_ASSIGN_OR_RETURN(const WorldTypes read, ReadTypes(directory, native, nullptr));
  // Without its scripts, every use of their properties would look like a mistake.
  World world = read.types != nullptr ? ReadWorld(directory, *read.types, options) : World();
  world.diagnostics.insert(world.diagnostics.end(), read.diagnostics.begin(),
                           read.diagnostics.end());
  for (const BridgeFunction& function : read.logic.bridge_functions) {
    if (std::ranges::binary_search(world.dungeon_names, function.dungeon)) continue;
    world.diagnostics.push_back(
        {(directory / function.file).lexically_normal(), function.line, 1,
         Printable(fmt::format("the dungeon \"{}\" has no file; \"{}\" works only while it runs",
                               function.dungeon, function.name)),
         /*warning=*/true});
  }
  // They point into the types.
  world.prototypes.clear();
  for (auto& [name, plan] : world.plans) plan = {};
  return world;
}

std::vector<std::string> DungeonNamesIn(const std::filesystem::path& directory) {
  source::Report report;
  source::Files files(directory, report);
  std::vector<std::string> names;
  for (world::DungeonFile& file : world::ListDungeonFiles(files)) {
    names.push_back(std::move(file.name));
  }
  return names;
}

bool HasChanged(const std::filesystem::path& directory, const PlanSource& source) {
  source::Report report;
  source::Files files(directory, report);
  for (const std::string& path : source.files) files.Read(path);
  const auto is_of_tiled = [](const std::string& path) {
    return source::ExtensionOf(path) != ".toml";
  };
  const auto is_new = [&](const char* path) {
    return files.Exists(path) && std::ranges::count(source.files, path) == 0;
  };
  return report.errors() > 0 || files.digest() != source.digest ||
         (std::ranges::any_of(source.files, is_of_tiled) &&
          (is_new(world::kMapRulesPath) || is_new(world::kMapScriptPath)));
}

}  // namespace realmkeep
