#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/memory_budget.h"
#include "dungeon/border/border.h"
#include "realm/host/lobby_line.h"
#include "realm/recorder/flight_archive.h"
#include "realm/recorder/flight_settings.h"
#include "realm/store/journal.h"
#include "realm/telemetry/output_log.h"
#include "realm/telemetry/telemetry.h"
#include "task/post/post_office.h"

namespace realmkeep {

class Dungeon;
class DungeonCore;
namespace players {
class SharedLogbookStore;
}

// Called on dungeon threads, so it must not wait.
using OutputSink = std::function<void(const Dungeon&, const Output&)>;

// Carries out an Input's AdminVerb, within an activation. `result` must outlast that activation, as
// whether a traveller is admitted is known only at its end.
using AdminVerbs = std::function<void(DungeonCore&, const proto::Input&, Reply::Result& result)>;

// What belongs to one process: its threads, its journal, and what it shows its operator and its
// players. Any thread may use it, as far as each part allows. See RealmState for the rest.
struct Node {
  bool is_in_cluster() const { return plays_until != nullptr; }
  // While it is, its dungeons take no turns.
  bool is_paused() const { return is_in_cluster() && clock->Now() > plays_until->load(); }

  const std::shared_ptr<Clock> clock;
  const std::shared_ptr<Store> store;
  const std::shared_ptr<Executor> dungeons;
  // For actors that may wait, such as the registrar and the journal's writer.
  const std::shared_ptr<Executor> services;

  // It makes the ids that are minted here unique.
  const uint32_t boot;
  const TimeBase time;
  const Duration save_interval;
  const PostOffice::Room post_room;
  // Either may be null. The first takes the place of the log and the bridge.
  const OutputSink on_output;
  const AdminVerbs admin_verbs;
  // In a cluster: when its lease may have run out, and others may be running its dungeons.
  const std::shared_ptr<const std::atomic<Time>> plays_until;

  // Nothing if the flight recorder is off.
  const std::optional<FlightSettings> flight;
  // What a dungeon takes of `memory` before it has any objects.
  const size_t bytes_per_dungeon;

  // For objects, and for the tapes of flight recorders.
  MemoryBudget memory;
  MemoryBudget flight_memory;
  Journal journal;
  Telemetry telemetry;
  OutputLog output_log;
  FailureTally failures;
  FlightArchive flight_archive;
  LobbyLine lobby;
  // The file for the chat log, reports and what admins did. It is set before the lobby starts, and
  // with none those are not kept.
  std::string logbook_file;
  // In a cluster, it takes the file's place.
  std::shared_ptr<players::SharedLogbookStore> shared_logbook;
};

}  // namespace realmkeep
