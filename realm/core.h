#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/histogram.h"
#include "base/status.h"
#include "dungeon/border.h"
#include "dungeon/schema/catalog.h"
#include "realm/editions.h"
#include "realm/lobby_line.h"
#include "realm/output_log.h"
#include "realm/quota.h"
#include "realm/realm.h"
#include "realm/realm_directory.h"
#include "realm/roster.h"
#include "realm/store/journal.h"
#include "realm/telemetry.h"
#include "task/post/post_office.h"

namespace realmkeep {

class RealmCore;
class Registrar;
struct RebuildSummary;

// What a world's scripts and prototypes come to.
struct CatalogReading {
  std::shared_ptr<const Catalog> catalog;
  std::vector<std::string> warnings;
};

struct ReloadReport {
  std::vector<std::string> warnings;
  // Those that were running.
  size_t dungeons = 0;
  size_t prototypes = 0;
  uint32_t revision = 0;
};

// All that a realm takes from outside.
struct RealmSetup {
  std::shared_ptr<Clock> clock;
  std::shared_ptr<Store> store;
  std::shared_ptr<Executor> dungeons;
  // For the registrar, the journal and the compactor, which wait for the disk. It may be
  // `dungeons` only if that is simulated.
  std::shared_ptr<Executor> services;
  // Seeds the randomness of new dungeons.
  uint64_t seed = 0;
  Duration save_interval = std::chrono::seconds(1);
  // For boot and compaction. With one, a simulation stays repeatable.
  int threads = 1;
  // A simulation shrinks these, to reach them often.
  Journal::Room journal_room;
  PostOffice::Room post_room;
  Calendar calendar;
  // Whether anyone reads each of the two feeds in Telemetry.
  bool reports_events = false;
  bool keeps_traces = false;
  // Optional. Called on dungeon threads, so it must not wait. It takes the place of the log.
  std::function<void(const Dungeon&, const Output&)> on_output;
  // Reads a dungeon file, on the registrar's thread. NotFound if there is none of that name.
  std::function<absl::StatusOr<DungeonPlan>(const RealmCore&, const std::string& name)> read_plan;
  // Likewise, reads the catalog that is to follow `present`. Invalid if the files have mistakes.
  std::function<absl::StatusOr<CatalogReading>(const RealmCore&, const proto::Catalog& present)>
      read_catalog;
};

// A Realm from the inside: the parts that its threads share. See BootRealm.
class RealmCore final : public Realm {
 public:
  // `elapsed` is the realm's clock, as it was last saved.
  RealmCore(RealmSetup setup, std::shared_ptr<const Catalog> catalog, uint32_t boot,
            Duration elapsed);

  // Halts every thread at once, as a crash would. To lose nothing, Shutdown first.
  ~RealmCore();

  static RealmCore& Of(Realm& realm) { return static_cast<RealmCore&>(realm); }
  static const RealmCore& Of(const Realm& realm) { return static_cast<const RealmCore&>(realm); }

  using Realm::Post;

  // Posts a Task for a DungeonRunner.
  absl::Status Post(DungeonId dungeon, std::unique_ptr<Task> task) const;

  // Runs `request` on the registrar's thread. If that fails, `done` is told; if not, telling it is
  // up to `request`.
  void Request(Done done, std::function<absl::Status(Registrar&, const Done&)> request);

  // Tells the registrar something that must not be dropped. Callers bound their own share.
  void Notify(std::function<void(Registrar&)> news);

  // Reads scripts and prototypes again, all or none. Success means that every running dungeon uses
  // them, and that `report` is filled in. Invalid lists the mistakes, one on each further line.
  void Reload(std::shared_ptr<ReloadReport> report, Done done);

  // Applies its edited file to a running dungeon, or with `dry_run` only fills in `summary`.
  // Invalid is as for Reload.
  void Rebuild(std::string name, bool dry_run, std::shared_ptr<RebuildSummary> summary, Done done);

  // Ends play in every dungeon and saves. They are running again at the next boot.
  void Shutdown(Done done);

  // Why the realm is unhealthy; empty if it is healthy. Not for dungeon threads.
  std::vector<std::string> Problems() const;

  int64_t UnixMs(Time when) const {
    return std::chrono::floor<Milliseconds>(when - time.unix_epoch).count();
  }

  // Gives the bridge an event, if there is a bridge.
  void Emit(Notice notice, std::string dungeon = {});

  // The latest, which can read all that has been saved so far. Not for dungeon threads.
  std::shared_ptr<const Catalog> catalog() const { return editions.Latest()->catalog; }

  const RealmSetup setup;
  const uint32_t boot;
  const TimeBase time;

  const std::unique_ptr<RealmDirectory> directory;
  Editions editions;
  Roster roster;
  const Quota broadcasts{limits::kMaxUnheardBroadcasts, "broadcasts not yet heard everywhere"};
  const Quota petitions{limits::kMaxPrivateDungeons, "unanswered requests about private dungeons"};
  OutputLog output_log;
  LobbyLine lobby;
  Journal journal;
  const std::shared_ptr<Port> registrar;

  // Born less destroyed, so that it stands still while objects travel.
  std::atomic<int64_t> objects = 0;
  std::atomic<int64_t> in_transit = 0;
  std::atomic<uint64_t> transfers = 0;
  Histogram timer_lateness;
  Telemetry telemetry;
};

}  // namespace realmkeep
