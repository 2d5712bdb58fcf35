#pragma once

#include <memory>
#include <string>
#include <vector>

#include "realm/control/registrar_parts.h"
#include "realm/control/reloader.h"
#include "realm/host/node.h"
#include "realm/realm.h"

namespace realmkeep {

struct RebuildSummary;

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
  // See Node::memory.
  size_t memory_bytes = SIZE_MAX / 2;
  size_t flight_memory_bytes = SIZE_MAX / 2;
  size_t bytes_per_dungeon = 0;
  // For boot and compaction. With one, a simulation stays repeatable.
  int threads = 1;
  // A simulation shrinks these, to reach them often.
  Journal::Room journal_room;
  PostOffice::Room post_room;
  Calendar calendar;
  // Whether anyone reads each of the two feeds in Telemetry.
  bool reports_events = false;
  bool keeps_traces = false;
  // Nothing for no flight recorder. With no world directory, it writes no files.
  std::optional<FlightSettings> flight;
  std::filesystem::path world;
  // Each may be null.
  OutputSink on_output;
  PlanReader read_plan;
  CatalogReader read_catalog;
  AdminVerbs admin_verbs;

  // For cluster::JoinRealm to fill in. See Node and RealmState.
  std::shared_ptr<const std::atomic<Time>> plays_until;
  std::shared_ptr<Port> registrar;
  std::shared_ptr<DirectoryCache> directory_cache;
};

// A Realm from the inside: one node, and the realm as that node knows it. It is for those who serve
// the whole, such as the admin API; a part is handed what it uses. See BootRealm.
class RealmCore final : public Realm {
 public:
  // `elapsed` is the realm's clock, as it was last saved.
  RealmCore(const RealmSetup& setup, std::shared_ptr<const Catalog> catalog, uint32_t boot,
            Duration elapsed)
      : RealmCore(setup, std::move(catalog), boot,
                  {setup.clock->Now() - elapsed, setup.clock->UnixEpoch()}) {}

  RealmCore(const RealmSetup& setup, std::shared_ptr<const Catalog> catalog, uint32_t boot,
            TimeBase time);

  // Halts every thread at once, as a crash would. To lose nothing, Shutdown first.
  ~RealmCore();

  static RealmCore& Of(Realm& realm) { return static_cast<RealmCore&>(realm); }
  static const RealmCore& Of(const Realm& realm) { return static_cast<const RealmCore&>(realm); }

  // Reads scripts and prototypes again, all or none. Success means that every running dungeon uses
  // them, and that `report` is filled in. Invalid lists the mistakes, one on each further line.
  void Reload(std::shared_ptr<ReloadReport> report, Done done);

  // Applies its edited file to a running dungeon, or with `dry_run` only fills in `summary`.
  // Invalid is as for Reload. For `adopt`, see Revision.
  void Rebuild(std::string name, bool dry_run, std::shared_ptr<RebuildSummary> summary, Done done,
               bool adopt = false);

  // Ends play in every dungeon and saves. They are running again at the next boot. In a cluster
  // that is only for this node's, which the others then take.
  void Shutdown(Done done);

  // Why the realm is unhealthy; empty if it is healthy. Not for dungeon threads.
  std::vector<std::string> Problems() const;

  // By line. In a cluster, those of other nodes are as of the last Canvass. Not for dungeon
  // threads.
  proto::admin::ErrorsReply ScriptFailures();

  // In a cluster these go by the nodes' reports, and so leave out what is on its way. Not for
  // dungeon threads.
  uint64_t CountObjects() const;
  uint64_t CountInTransit() const;
  uint64_t CountTransfers() const;

  // What a registrar on this node is handed.
  RegistrarParts PartsForRegistrar(const RealmSetup& setup);

  Node node;
  RealmState state;
  // What `state.cluster` points to.
  std::shared_ptr<Cluster> cluster;
};

}  // namespace realmkeep
