#include "realm/core.h"

#include "realm/control/cluster.h"
#include "realm/control/registrar.h"
#include "realm/host/runner.h"
#include "realm/link/office.h"

namespace realmkeep {

RealmCore::RealmCore(const RealmSetup& setup, std::shared_ptr<const Catalog> catalog, uint32_t boot,
                     TimeBase time)
    : node{.clock = setup.clock,
           .store = setup.store,
           .dungeons = setup.dungeons,
           .services = setup.services,
           .boot = boot,
           .time = time,
           .save_interval = setup.save_interval,
           .post_room = setup.post_room,
           .on_output = setup.on_output,
           .admin_verbs = setup.admin_verbs,
           .plays_until = setup.plays_until,
           .flight = setup.flight,
           .bytes_per_dungeon = setup.bytes_per_dungeon,
           .memory = MemoryBudget(setup.memory_bytes),
           .flight_memory = MemoryBudget(setup.flight_memory_bytes),
           .journal = Journal({.store = setup.store,
                               .clock = setup.clock,
                               .realm_zero = time.zero,
                               .save_interval = setup.save_interval,
                               // Compaction runs beside play, so it leaves half of the cores alone.
                               .threads = std::max(setup.threads / 2, 1),
                               .room = setup.journal_room,
                               .is_shared = setup.plays_until != nullptr},
                              *setup.services),
           .telemetry = Telemetry(*setup.clock, setup.reports_events, setup.keeps_traces),
           .flight_archive =
               FlightArchive(setup.flight ? setup.world : "", *setup.services, node.failures)},
      state{.calendar = setup.calendar,
            .seed = setup.seed,
            .registrar =
                setup.registrar != nullptr
                    ? setup.registrar
                    : std::make_shared<Port>(kRegistrar, setup.services->MakeStrand("registrar")),
            .editions = Editions(std::move(catalog)),
            .directory = RealmDirectory::Make(setup.directory_cache)} {}

RealmCore::~RealmCore() {
  *state.is_halting = true;
  // The registrar goes first, so that it starts no dungeon meanwhile.
  node.services->Halt();
  node.dungeons->Halt();
  // Tasks that never ran may hold ports, which hold Tasks.
  for (const Roster::Entry& entry : state.roster.All()) {
    if (entry.port == nullptr) continue;
    entry.port->Close();
    while (entry.port->Take() != nullptr) {
    }
  }
}

proto::admin::ErrorsReply RealmCore::ScriptFailures() {
  return node.failures.All(cluster != nullptr ? cluster->self().name() : "");
}

void RealmCore::Reload(std::shared_ptr<ReloadReport> report, Done done) {
  Registrar::Summon(state, std::move(done),
                    [report = std::move(report)](Registrar& self, const Done& done) {
                      self.reloader().Request(report, done);
                      return absl::OkStatus();
                    });
}

void RealmCore::Rebuild(std::string name, bool dry_run, std::shared_ptr<RebuildSummary> summary,
                        Done done, bool adopt) {
  Registrar::Summon(state, std::move(done),
                    [name = std::move(name), dry_run, adopt, summary = std::move(summary)](
                        Registrar& self, const Done& done) {
                      return self.rebuilder().Request({name, dry_run, summary, done, adopt});
                    });
}

void RealmCore::Shutdown(Done done) {
  cluster != nullptr ? cluster->Leave(std::move(done))
                     : Registrar::Shutdown(state, std::move(done));
}

RegistrarParts RealmCore::PartsForRegistrar(const RealmSetup& setup) {
  const auto hold = [this](const proto::DungeonRecord& record,
                           const proto::Commit* saved) -> absl::StatusOr<HeldDungeon*> {
    auto runner = std::make_unique<DungeonRunner>(node, state, record);
    if (saved != nullptr) RK_RETURN_IF_ERROR(runner->Load(*saved));
    return DungeonRunner::Hold(std::move(runner));
  };
  const auto make_links = [this](const LinksHost& host) {
    return links::MakeOffice(
        host, {node.boot, [this](std::string guest) {
                 node.lobby.Deliver({{.kind = News::kGuest, .bytes = std::move(guest)}});
               }});
  };
  return {state,           *node.clock,        node.time.zero, *node.store,     node.journal,
          node.telemetry,  node.memory,        setup.threads,  setup.post_room, hold,
          setup.read_plan, setup.read_catalog, make_links};
}

uint64_t RealmCore::CountObjects() const {
  if (cluster == nullptr) return std::max<int64_t>(node.telemetry.objects, 0);
  uint64_t objects = state.parked_objects;
  for (const Roster::Entry& dungeon : state.roster.All()) objects += dungeon.gauges->objects;
  return objects;
}

uint64_t RealmCore::CountInTransit() const {
  if (cluster == nullptr) return node.telemetry.in_transit;
  uint64_t envelopes = 0;
  for (const Roster::Entry& dungeon : state.roster.All())
    envelopes += dungeon.gauges->outbox_envelopes;
  return envelopes;
}

uint64_t RealmCore::CountTransfers() const {
  if (cluster == nullptr) return node.telemetry.transfers;
  uint64_t transfers = 0;
  for (const Cluster::Member& member : cluster->Members()) transfers += member.report.transfers();
  return transfers;
}

std::vector<std::string> RealmCore::Problems() const {
  std::vector<std::string> problems;
  if (node.is_paused()) problems.push_back(cluster->WhyPaused());
  if (const absl::Status storage = node.journal.Health(); !storage.ok()) {
    problems.emplace_back(MessageOf(storage));
  }
  for (const Roster::Entry& entry : state.roster.All()) {
    if (entry.port != nullptr && entry.port->is_here() && entry.gauges->stalled_timers > 0) {
      problems.push_back(fmt::format(
          "the dungeon {} has stalled timers, whose handlers failed: {}; mend the cause, and then "
          "`realmctl reload` or `realmctl resume`",
          entry.name, entry.gauges->stalled.Read()));
    }
    const Time began = entry.gauges->turn_began;
    if (began == kNever) continue;
    const auto taken = std::chrono::duration_cast<Milliseconds>(node.clock->Now() - began).count();
    if (taken > limits::kStuckTurnMs) {
      const std::optional<std::string> handler = state.editions.NameOf(entry.gauges->handler);
      problems.push_back(
          fmt::format("the dungeon {} is stuck in {}: one turn has taken {} ms so far", entry.name,
                      handler ? "a handler of " + *handler : "a Task", taken));
    }
  }
  if (const Time asked = node.telemetry.gateway_asked; asked != kNever) {
    const auto taken = std::chrono::duration_cast<Milliseconds>(node.clock->Now() - asked).count();
    if (taken > limits::kStuckTurnMs) {
      problems.push_back(fmt::format("the gateway is stuck: it has not answered for {} ms", taken));
    }
  }
  return problems;
}

}  // namespace realmkeep
