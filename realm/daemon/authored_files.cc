#include "realm/daemon/authored_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

#include "base/log.h"
#include "realm/control/cluster.h"
#include "realm/world/catalog_sources.h"
#include "realm/world/common_properties.h"
#include "realm/world/plan_file.h"
#include "realm/world/world.h"
#include "task/parallel.h"

namespace realmkeep {
namespace {

namespace fs = std::filesystem;
using Records = std::map<std::string, const proto::DungeonRecord*, std::less<>>;

// For each name, the dungeon that has it, or else the deleted one that was built from its file.
Records RecordsByName(const SavedRealm& saved) {
  Records records;
  for (const proto::DungeonRecord& record : saved.realm().dungeons()) {
    records[record.name()] = &record;
  }
  return records;
}

// A dungeon is built from its file once, so say when a file is not what runs.
void ReportFilesLeftAlone(const fs::path& directory, const World& world, const Records& records) {
  const auto report = [&](size_t i) {
    const auto found = records.find(world.dungeon_names[i]);
    if (found == records.end()) return absl::OkStatus();
    const auto& [name, record] = *found;
    const proto::DungeonRecord::Source& source = record->source();
    if (record->state() == proto::DungeonRecord::DELETED) {
      Log(Severity::kInfo, "{0}: was deleted; `realmctl create {0}` builds it from its file again",
          name);
    } else if (source.name() != name) {
      Log(Severity::kWarning, "{}: its file is not built, as a created dungeon has that name",
          name);
    } else if (HasChanged(directory, SourceOf(*record))) {
      Log(Severity::kWarning,
          "{0}: its file has changed since it was built, and its saved state rules; `realmctl "
          "rebuild {0}` applies the change",
          name);
    }
    return absl::OkStatus();
  };
  ParallelFor(world.dungeon_names.size(), CoreCount(), report).IgnoreError();
  for (const auto& [name, record] : records) {
    if (record->state() != proto::DungeonRecord::DELETED && record->source().name() == name &&
        !std::ranges::binary_search(world.dungeon_names, name)) {
      Log(Severity::kWarning,
          "{}: its file is gone, and its saved state rules; to be rid of it, stop and delete it",
          name);
    }
  }
}

// Lets the files refer to a dungeon that is built already, and to the images of its map.
void AddBuilt(const proto::DungeonRecord& record, WorldReadOptions& options) {
  options.other_dungeons.push_back(record.name());
  if (record.state() == proto::DungeonRecord::DELETED) return;
  options.other_images.insert(record.source().images().begin(), record.source().images().end());
}

CommonProperties CommonTo(const Cluster& cluster) {
  CommonProperties common;
  for (const Cluster::Member& member : cluster.Members()) {
    const proto::NodeRecord& node = member.record;
    if (node.state() == proto::NodeRecord::FENCED) continue;
    common.Add(node.name(), {node.properties().begin(), node.properties().end()});
  }
  return common;
}

// Reads what a boot would, but for the dungeon files.
absl::StatusOr<CatalogReading> ReadCatalog(const fs::path& directory,
                                           const PropertyRegistry& properties, Store& store,
                                           const RealmState& realm, const proto::Catalog& running) {
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(store));
  WorldReadOptions options{.wanted = [](std::string_view /*name*/) { return false; }};
  for (const Roster::Entry& dungeon : realm.roster.All()) AddBuilt(*dungeon.record, options);
  for (const auto& [name, record] : RecordsByName(saved)) AddBuilt(*record, options);
  // A node's own copy has its own program's schemas. Fields that those add make a new revision.
  const bool is_saved = realm.cluster != nullptr && saved.catalog() != nullptr &&
                        saved.catalog()->revision() == running.revision();
  const proto::Catalog& present = is_saved ? *saved.catalog() : running;

  CatalogReading reading;
  const CommonProperties common =
      realm.cluster != nullptr ? CommonTo(*realm.cluster) : CommonProperties();
  const PropertyRegistry native =
      common.Select(properties, realm.catalog()->types(), reading.warnings);
  RK_ASSIGN_OR_RETURN(const WorldTypes read, ReadTypes(directory, native, &present));
  // Without its scripts, every use of their properties would look like a mistake.
  World world = read.types != nullptr ? ReadWorld(directory, *read.types, options) : World();
  world.diagnostics.insert(world.diagnostics.begin(), read.diagnostics.begin(),
                           read.diagnostics.end());
  for (const Diagnostic& diagnostic : world.diagnostics) {
    reading.warnings.push_back(diagnostic.ToString());
  }
  if (read.types == nullptr || world.has_errors()) {
    return Invalid("the world's files have mistakes, so nothing was reloaded:\n{}",
                   fmt::join(reading.warnings, "\n"));
  }
  if (realm.cluster != nullptr)
    RK_RETURN_IF_ERROR(Within("nothing was reloaded", common.CheckFields(world.prototypes)));
  reading.sources = PackSources(read, world, options.other_dungeons);
  RK_ASSIGN_OR_RETURN(reading.catalog,
                      Catalog::Create(read.types, std::move(world.prototypes), &present,
                                      RecordableLogicOf(read, world, reading.sources)));
  return reading;
}

}  // namespace

absl::StatusOr<BootReading> ReadForBoot(const fs::path& directory,
                                        const PropertyRegistry& properties,
                                        const SavedRealm& saved) {
  RK_ASSIGN_OR_RETURN(const WorldTypes read, ReadTypes(directory, properties, saved.catalog()));
  PrintDiagnostics(read.diagnostics);
  if (read.types == nullptr) {
    return Invalid("the world's scripts have mistakes; nothing was written");
  }

  const Records records = RecordsByName(saved);
  WorldReadOptions options{.wanted = [&](std::string_view name) { return !records.contains(name); },
                           .progress = ProgressOf("reading")};
  for (const auto& [name, record] : records) AddBuilt(*record, options);
  World world = ReadWorld(directory, *read.types, options);
  FlushLog();
  PrintDiagnostics(world.diagnostics);
  if (world.has_errors()) return Invalid("the world's files have mistakes; nothing was written");
  ReportFilesLeftAlone(directory, world, records);

  BootReading reading;
  reading.sources = PackSources(read, world, options.other_dungeons);
  RK_ASSIGN_OR_RETURN(reading.catalog,
                      Catalog::Create(read.types, std::move(world.prototypes), saved.catalog(),
                                      RecordableLogicOf(read, world, reading.sources)));
  reading.settings = std::move(world.settings);
  reading.plans = std::move(world.plans);
  return reading;
}

void SetFileReaders(const fs::path& directory, const PropertyRegistry& properties,
                    RealmSetup& setup) {
  setup.read_plan = [directory](const RealmState& realm, const std::string& name) {
    return ReadPlanFile(directory, name, *realm.catalog(), realm.roster.Names());
  };
  setup.read_catalog = [directory, properties, store = setup.store](const RealmState& realm,
                                                                    const proto::Catalog& present) {
    return ReadCatalog(directory, properties, *store, realm, present);
  };
}

BootProgress ProgressOf(const char* work) {
  using std::chrono::steady_clock;
  return [work, last = steady_clock::now()](size_t done, size_t total) mutable {
    if (steady_clock::now() - last < std::chrono::seconds(1)) return;
    last = steady_clock::now();
    Log(Severity::kInfo, "{} dungeons: {} of {}", work, done, total);
  };
}

}  // namespace realmkeep
