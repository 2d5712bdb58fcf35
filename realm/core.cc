#include "realm/core.h"

#include "realm/registrar.h"

namespace realmkeep {

RealmCore::RealmCore(RealmSetup given, std::shared_ptr<const Catalog> catalog, uint32_t boot,
                     Duration elapsed)
    : setup(std::move(given)),
      boot(boot),
      time{setup.clock->Now() - elapsed, setup.clock->UnixEpoch()},
      directory(RealmDirectory::Make()),
      editions(std::move(catalog)),
      journal({.store = setup.store,
               .clock = setup.clock,
               .realm_zero = time.zero,
               .save_interval = setup.save_interval,
               // Compaction runs beside play, so it leaves half of the cores alone.
               .threads = std::max(setup.threads / 2, 1),
               .room = setup.journal_room},
              *setup.services),
      registrar(std::make_shared<Port>(DungeonId::kNone, setup.services->MakeStrand("registrar"))) {
}

RealmCore::~RealmCore() {
  // The registrar goes first, so that it starts no dungeon meanwhile.
  setup.services->Halt();
  setup.dungeons->Halt();
  // Tasks that never ran may hold ports, which hold Tasks.
  for (const Roster::Entry& entry : roster.All()) {
    if (entry.port == nullptr) continue;
    entry.port->Close();
    while (entry.port->Take() != nullptr) {
    }
  }
}

absl::Status RealmCore::Post(DungeonId dungeon, std::unique_ptr<Task> task) const {
  const std::shared_ptr<Port> port = directory->PortOf(dungeon);
  return StatusOf(port != nullptr ? port->Post(std::move(task)) : Mailbox::Posted::kClosed);
}

void RealmCore::Request(Done done, std::function<absl::Status(Registrar&, const Done&)> request) {
  if (!done) done = [](const absl::Status&) {};
  const auto posted =
      registrar->Post(MakeTask<Registrar>([done, request = std::move(request)](Registrar& self) {
        absl::Status status = self.CheckOpen();
        if (status.ok()) status = request(self, done);
        if (!status.ok()) done(status);
      }));
  if (posted != Mailbox::Posted::kAccepted) {
    done(Unavailable("the realm has {} requests waiting, which is its limit",
                     limits::kMaxMailboxTasks));
  }
}

void RealmCore::Notify(std::function<void(Registrar&)> news) {
  registrar->PostReserved(MakeTask<Registrar>(std::move(news)));
}

void RealmCore::Reload(std::shared_ptr<ReloadReport> report, Done done) {
  Request(std::move(done), [report = std::move(report)](Registrar& self, const Done& done) {
    self.reloader().Request(report, done);
    return absl::OkStatus();
  });
}

void RealmCore::Rebuild(std::string name, bool dry_run, std::shared_ptr<RebuildSummary> summary,
                        Done done) {
  Request(std::move(done), [name = std::move(name), dry_run, summary = std::move(summary)](
                               Registrar& self, const Done& done) {
    return self.rebuilder().Request({name, dry_run, summary, done});
  });
}

void RealmCore::Shutdown(Done done) {
  Notify([done = std::move(done)](Registrar& self) { self.Shutdown(done); });
}

void RealmCore::Emit(Notice notice, std::string dungeon) {
  if (!setup.reports_events) return;
  telemetry.events.Push({UnixMs(setup.clock->Now()), std::move(dungeon), std::move(notice)});
}

std::vector<std::string> RealmCore::Problems() const {
  std::vector<std::string> problems;
  if (const absl::Status storage = journal.Health(); !storage.ok()) {
    problems.emplace_back(MessageOf(storage));
  }
  for (const Roster::Entry& entry : roster.All()) {
    const Time began = entry.gauges->turn_began;
    if (began == kNever) continue;
    const auto taken = std::chrono::duration_cast<Milliseconds>(setup.clock->Now() - began).count();
    if (taken > limits::kStuckTurnMs) {
      const std::optional<std::string> handler = editions.NameOf(entry.gauges->handler);
      problems.push_back(
          fmt::format("the dungeon {} is stuck in {}: one turn has taken {} ms so far", entry.name,
                      handler ? "a handler of " + *handler : "a Task", taken));
    }
  }
  return problems;
}

}  // namespace realmkeep
