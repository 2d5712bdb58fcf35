#include "realm/daemon/open_world.h"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>
#include <future>
#include <random>

#include "base/log.h"
#include "realm/admin/dungeon_verbs.h"
#include "realm/boot.h"
#include "realm/players/moderation/logbook_file.h"
#include "realm/store/sqlite_store.h"
#include "realm/world/plan_file.h"
#include "realm/world/world.h"
#include "task/parallel.h"

namespace realmkeep {
namespace {

namespace fs = std::filesystem;
using Records = std::map<std::string, const proto::DungeonRecord*, std::less<>>;

// Logs how far long work has come, once a second.
BootProgress ProgressOf(const char* work) {
  using std::chrono::steady_clock;
  return [work, last = steady_clock::now()](size_t done, size_t total) mutable {
    if (steady_clock::now() - last < std::chrono::seconds(1)) return;
    last = steady_clock::now();
    Log(Severity::kInfo, "{} dungeons: {} of {}", work, done, total);
  };
}

absl::Status AboutState(const fs::path& directory, const absl::Status& status) {
  return AboutStateFile(StateFileOf(directory), status);
}

absl::StatusOr<SavedRealm> ReadSaved(const fs::path& directory) {
  absl::StatusOr<std::unique_ptr<StoreReader>> reader = OpenSqliteReader(StateFileOf(directory));
  if (absl::IsNotFound(reader.status())) return SavedRealm();
  RK_RETURN_IF_ERROR(reader.status());
  RK_RETURN_IF_ERROR(CheckSqliteFile(StateFileOf(directory)));
  return SavedRealm::Open(*std::move(reader));
}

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

absl::StatusOr<World> ReadUnbuilt(const fs::path& directory, const PropertyTypes& types,
                                  const Records& records) {
  WorldReadOptions options{.wanted = [&](std::string_view name) { return !records.contains(name); },
                           .progress = ProgressOf("reading")};
  for (const auto& [name, record] : records) AddBuilt(*record, options);
  World world = ReadWorld(directory, types, options);
  FlushLog();
  PrintDiagnostics(world.diagnostics);
  if (world.has_errors()) return Invalid("the world's files have mistakes; nothing was written");
  ReportFilesLeftAlone(directory, world, records);
  return world;
}

// Reads what a boot would, but for the dungeon files.
absl::StatusOr<CatalogReading> ReadCatalog(const fs::path& directory,
                                           const PropertyRegistry& properties, Store& store,
                                           const RealmState& realm, const proto::Catalog& present) {
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(store));
  WorldReadOptions options{.wanted = [](std::string_view /*name*/) { return false; }};
  for (const Roster::Entry& dungeon : realm.roster.All()) AddBuilt(*dungeon.record, options);
  for (const auto& [name, record] : RecordsByName(saved)) AddBuilt(*record, options);
  RK_ASSIGN_OR_RETURN(const WorldTypes read, ReadTypes(directory, properties, &present));
  // Without its scripts, every use of their properties would look like a mistake.
  World world = read.types != nullptr ? ReadWorld(directory, *read.types, options) : World();
  world.diagnostics.insert(world.diagnostics.begin(), read.diagnostics.begin(),
                           read.diagnostics.end());

  CatalogReading reading;
  for (const Diagnostic& diagnostic : world.diagnostics) {
    reading.warnings.push_back(diagnostic.ToString());
  }
  if (read.types == nullptr || world.has_errors()) {
    return Invalid("the world's files have mistakes, so nothing was reloaded:\n{}",
                   fmt::join(reading.warnings, "\n"));
  }
  RK_ASSIGN_OR_RETURN(reading.catalog, Catalog::Create(read.types, std::move(world.prototypes),
                                                       &present, LogicOf(read, world)));
  return reading;
}

absl::StatusOr<RealmSetup> MakeSetup(const fs::path& directory, const Settings& settings) {
  const fs::path file = StateFileOf(directory);
  if (mkdir(file.parent_path().c_str(), S_IRWXU) != 0 && errno != EEXIST) {
    return Unavailable("cannot make its folder: {}", std::generic_category().message(errno));
  }
  RealmSetup setup{.clock = MakeSystemClock()};
  RK_ASSIGN_OR_RETURN(setup.store, OpenSqliteStore(file));
  setup.services = MakeDedicatedExecutor(setup.clock);
  setup.dungeons =
      settings.threading == Settings::Threading::kPooled
          ? MakePooledExecutor(setup.clock, settings.workers > 0 ? settings.workers : CoreCount())
          : MakeDedicatedExecutor(setup.clock);
  std::random_device entropy;
  setup.seed = uint64_t{entropy()} << 32 | entropy();
  setup.save_interval = settings.save_interval;
  setup.calendar = settings.calendar;
  setup.reports_events = !settings.bridge_connect.empty();
  setup.keeps_traces = settings.trace_days > 0 && settings.trace_entries > 0;
  setup.threads = CoreCount();
  setup.admin_verbs = ApplyAdminVerb;
  return setup;
}

// However long a first boot takes to write; but a store that fails is not worth waiting for.
absl::Status AwaitDurable(RealmCore& realm) {
  const auto saved = std::make_shared<std::promise<void>>();
  const std::future<void> done = saved->get_future();
  realm.node.journal.WhenDurable([saved] { saved->set_value(); });
  while (done.wait_for(std::chrono::seconds(2)) != std::future_status::ready) {
    RK_RETURN_IF_ERROR(realm.node.journal.Failure());
    Log(Severity::kInfo, "saving: {} MB to go", realm.node.journal.queued_bytes() >> 20);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<OpenedWorld> OpenWorld(const fs::path& directory, const PropertyRegistry& properties,
                                      std::optional<Settings::Threading> threading) {
  RK_ASSIGN_OR_RETURN(WorldLock lock, WorldLock::Acquire(directory));
  OpenedWorld opened{std::move(lock)};
  {
    const absl::StatusOr<SavedRealm> saved = ReadSaved(directory);
    RK_RETURN_IF_ERROR(AboutState(directory, saved.status()));
    RK_ASSIGN_OR_RETURN(const WorldTypes read, ReadTypes(directory, properties, saved->catalog()));
    const std::shared_ptr<const PropertyTypes>& types = read.types;
    PrintDiagnostics(read.diagnostics);
    if (types == nullptr) return Invalid("the world's scripts have mistakes; nothing was written");
    RK_ASSIGN_OR_RETURN(World world, ReadUnbuilt(directory, *types, RecordsByName(*saved)));
    RK_ASSIGN_OR_RETURN(auto catalog, Catalog::Create(types, std::move(world.prototypes),
                                                      saved->catalog(), LogicOf(read, world)));
    opened.settings = std::move(world.settings);
    opened.settings.threading = threading.value_or(opened.settings.threading);

    absl::StatusOr<RealmSetup> setup = MakeSetup(directory, opened.settings);
    RK_RETURN_IF_ERROR(AboutState(directory, setup.status()));
    setup->read_plan = [directory](const RealmState& realm, const std::string& name) {
      return ReadPlanFile(directory, name, *realm.catalog(), realm.roster.Names());
    };
    setup->read_catalog = [directory, properties, store = setup->store](
                              const RealmState& realm, const proto::Catalog& present) {
      return ReadCatalog(directory, properties, *store, realm, present);
    };
    auto realm = BootRealm(*setup, *saved, std::move(catalog), std::move(world.plans),
                           ProgressOf("loading and building"));
    if (absl::IsDataLoss(realm.status())) return AboutState(directory, realm.status());
    RK_ASSIGN_OR_RETURN(opened.realm, std::move(realm));
  }
  RK_RETURN_IF_ERROR(AboutState(directory, AwaitDurable(*opened.realm)));
  opened.realm->node.logbook_file = players::LogbookFileOf(directory);
  if (opened.realm->node.telemetry.keeps_traces) {
    const trace::Retention retention{opened.settings.trace_days, opened.settings.trace_entries};
    RK_ASSIGN_OR_RETURN(opened.traces,
                        trace::Keeper::Start(opened.realm->node, directory, retention));
  }
  // Plans and parsed commits can outweigh the world that they leave behind.
  malloc_trim(0);
  return opened;
}

}  // namespace realmkeep
