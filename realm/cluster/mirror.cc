#include "realm/cluster/mirror.h"

#include <utility>

#include "realm/cluster/berth.h"
#include "realm/control/cluster.h"
#include "realm/store/saved_realm.h"

namespace realmkeep::cluster {

std::vector<DungeonId> Mirror::Note(const Findings& findings) {
  std::vector<DungeonId> deleted;
  if (findings.changes.is_whole) {
    for (const auto& [id, record] : records_) {
      if (!findings.dungeons.contains(id)) deleted.push_back(id);
    }
  }
  for (const auto& [id, record] : findings.dungeons) {
    if (record.state() == proto::DungeonRecord::DELETED) {
      deleted.push_back(id);
    } else {
      records_[id] = std::make_shared<proto::DungeonRecord>(record);
      changed_.push_back(id);
    }
  }
  for (const DungeonId id : deleted) records_.erase(id);
  has_deletions_ = !deleted.empty();
  return deleted;
}

void Mirror::Reflect(bool has_registrar) {
  const std::vector<DungeonId> changed = std::exchange(changed_, {});
  // A registrar may leave between journalling a change and showing it.
  const bool has_lost_registrar = std::exchange(had_registrar_, has_registrar) && !has_registrar;
  if (has_registrar) return;
  if (has_deletions_ || has_lost_registrar) RemoveDeleted();
  if (has_lost_registrar) {
    for (const auto& [id, record] : records_) Show(record);
  } else {
    for (const DungeonId id : changed) Show(records_.at(id));
  }
}

void Mirror::RemoveDeleted() {
  for (const Roster::Entry& dungeon : realm_.roster.All()) {
    if (records_.contains(dungeon.id)) continue;
    realm_.roster.Erase(dungeon.name);
    realm_.directory->RemoveName(dungeon.name);
    RemovePort(dungeon.id);
  }
}

void Mirror::RemovePort(DungeonId id) {
  const std::shared_ptr<Port> port = realm_.directory->PortOf(id);
  if (port == nullptr) return;
  port->Close();
  realm_.directory->RemovePort(id);
  // So that what still waits there is refused.
  port->strand().Wake();
}

void Mirror::Show(const Record& record) {
  const DungeonId id = IdOf(*record);
  RealmDirectory& directory = *realm_.directory;
  const bool is_running = record->state() == proto::DungeonRecord::RUNNING;
  std::shared_ptr<Port> port = directory.PortOf(id);
  // A closed port may be from before a stop and a start that this node has not seen apart.
  if (port != nullptr && (!is_running || (!port->open() && !record->is_closing()))) {
    RemovePort(id);
    port = nullptr;
  }

  std::shared_ptr<Gauges> gauges =
      port != nullptr ? Berth::Of(*port).gauges() : std::make_shared<Gauges>();
  if (!is_running) gauges->objects = record->objects();
  if (is_running && port == nullptr) port = realm_.cluster->MakePort(*record, gauges);
  if (port != nullptr && record->is_closing()) port->Close();
  if (port != nullptr) directory.AddPort(port);
  realm_.roster.Put({record->name(), id, std::move(port), std::move(gauges), record});
  directory.AddName(record->name(), id);
}

}  // namespace realmkeep::cluster
