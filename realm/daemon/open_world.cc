#include "realm/daemon/open_world.h"

#include <malloc.h>
#include <sys/stat.h>

#include <cerrno>
#include <future>
#include <random>
#include <system_error>
#include <utility>

#include "base/log.h"
#include "realm/admin/dungeon_verbs.h"
#include "realm/boot.h"
#include "realm/cluster/postgres/address.h"
#include "realm/daemon/authored_files.h"
#include "realm/daemon/usable_memory.h"
#include "realm/history/history.h"
#include "realm/players/moderation/logbook_file.h"
#include "realm/store/sqlite_store.h"
#include "realm/trace/trace_file.h"
#include "task/parallel.h"

namespace realmkeep {
namespace {

namespace fs = std::filesystem;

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

// The rest is for saving and compaction, which hold copies of objects, and for players.
void ShareOutMemory(const Settings& settings, RealmSetup& setup) {
  const size_t usable = UsableMemoryBytes();
  const size_t wanted = static_cast<size_t>(settings.limits.memory_mb) << 20;
  if (wanted > usable) {
    Log(Severity::kWarning, "limits.memory_mb is {}, but this process can have only {} MiB",
        settings.limits.memory_mb, usable >> 20);
  }
  setup.memory_bytes = wanted != 0 ? wanted : usable / 3;
  setup.flight_memory_bytes = usable / 12;
  if (settings.threading == Settings::Threading::kDedicated)
    setup.bytes_per_dungeon = UsableBytesPerThread();
}

}  // namespace

absl::StatusOr<OpenedWorld> OpenWorld(const fs::path& directory, const PropertyRegistry& properties,
                                      std::optional<Settings::Threading> threading) {
  RK_ASSIGN_OR_RETURN(WorldLock lock, WorldLock::Acquire(directory));
  OpenedWorld opened{std::move(lock)};
  {
    const absl::StatusOr<SavedRealm> saved = ReadSaved(directory);
    RK_RETURN_IF_ERROR(AboutState(directory, saved.status()));
    RK_ASSIGN_OR_RETURN(BootReading read, ReadForBoot(directory, properties, *saved));
    opened.settings = std::move(read.settings);
    opened.settings.threading = threading.value_or(opened.settings.threading);

    RK_RETURN_IF_ERROR(AboutState(directory, MakeStateFolder(directory)));
    absl::StatusOr<std::shared_ptr<Store>> store = OpenSqliteStore(StateFileOf(directory));
    RK_RETURN_IF_ERROR(AboutState(directory, store.status()));
    RealmSetup setup = MakeSetup(directory, opened.settings);
    setup.store = *std::move(store);
    SetFileReaders(directory, properties, setup);
    auto realm = BootRealm(setup, *saved, std::move(read.catalog), std::move(read.plans),
                           ProgressOf("loading and building"));
    if (absl::IsDataLoss(realm.status())) return AboutState(directory, realm.status());
    RK_ASSIGN_OR_RETURN(opened.realm, std::move(realm));
  }
  RK_RETURN_IF_ERROR(AboutState(directory, AwaitDurable(*opened.realm)));
  RK_RETURN_IF_ERROR(FinishOpening(directory, opened));
  return opened;
}

absl::Status MakeStateFolder(const fs::path& directory) {
  if (mkdir(StateFileOf(directory).parent_path().c_str(), S_IRWXU) == 0 || errno == EEXIST) {
    return absl::OkStatus();
  }
  return Unavailable("cannot make its folder: {}", std::generic_category().message(errno));
}

RealmSetup MakeSetup(const fs::path& directory, const Settings& settings) {
  RealmSetup setup{.clock = MakeSystemClock()};
  setup.services = MakeDedicatedExecutor(setup.clock);
  setup.dungeons =
      settings.threading == Settings::Threading::kPooled
          ? MakePooledExecutor(setup.clock, settings.workers > 0 ? settings.workers : CoreCount())
          : MakeDedicatedExecutor(setup.clock);
  std::random_device entropy;
  setup.seed = uint64_t{entropy()} << 32 | entropy();
  setup.save_interval = settings.save_interval;
  ShareOutMemory(settings, setup);
  setup.calendar = settings.calendar;
  setup.reports_events = !settings.bridge_connect.empty();
  setup.keeps_traces = settings.trace_days > 0 && settings.trace_entries > 0;
  setup.flight = settings.flight;
  setup.world = directory;
  setup.threads = CoreCount();
  setup.admin_verbs = ApplyAdminVerb;
  return setup;
}

absl::Status FinishOpening(const fs::path& directory, OpenedWorld& opened) {
  Node& node = opened.realm->node;
  Cluster* const cluster = opened.realm->state.cluster;
  std::unique_ptr<trace::Archive> traces;
  if (cluster != nullptr) {
    const std::string address =
        postgres::ChooseAddress(opened.settings.cluster.value_or(Settings::Cluster()).postgres);
    RK_ASSIGN_OR_RETURN(node.shared_logbook, history::OpenLogbook(address, node.clock));
    RK_ASSIGN_OR_RETURN(traces, history::OpenTraces(address, node.clock));
  } else {
    node.logbook_file = players::LogbookFileOf(directory);
    traces = trace::FileArchiveOf(directory);
  }
  if (node.telemetry.keeps_traces) {
    const trace::Retention retention{opened.settings.trace_days, opened.settings.trace_entries};
    RK_ASSIGN_OR_RETURN(opened.traces,
                        trace::Keeper::Start(node, cluster, std::move(traces), retention));
  }
  // Plans and parsed commits can outweigh the world that they leave behind.
  malloc_trim(0);
  return absl::OkStatus();
}

}  // namespace realmkeep
