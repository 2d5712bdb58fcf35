#include "dungeon/dungeon.h"

#include "dungeon/core.h"
#include "dungeon/events.h"
#include "dungeon/rules/spawn.h"
#include "dungeon/schema/services.h"

namespace realmkeep {
namespace {

DungeonCore& Owned(Dungeon& dungeon) {
  DungeonCore& core = DungeonCore::Of(dungeon);
  core.CheckOwner();
  return core;
}

}  // namespace

const std::string& Dungeon::name() const { return DungeonCore::Of(*this).identity.name; }

const std::string& Dungeon::title() const {
  const std::string& title = DungeonCore::Of(*this).saved_title;
  return title.empty() ? name() : title;
}

const std::optional<Bounds>& Dungeon::bounds() const { return DungeonCore::Of(*this).saved_bounds; }

size_t Dungeon::object_count() const { return DungeonCore::Of(*this).table.live_count(); }

GameObject Dungeon::Find(ObjectId id) {
  DungeonCore& core = Owned(*this);
  const Slot slot = core.table.Find(id);
  return slot == kNoSlot ? GameObject() : core.Handle(slot);
}

ObjectId Dungeon::FindService(std::string_view name) const {
  return DungeonCore::Of(*this).catalog->logic().services.contains(name) ? ServiceId(name)
                                                                         : ObjectId();
}

std::vector<GameObject> Dungeon::ObjectsAt(Position cell) {
  DungeonCore& core = Owned(*this);
  std::vector<GameObject> objects;
  if (!cell.WithinLimits()) return objects;
  for (Slot slot = core.tree.FirstOn(cell); slot != kNoSlot; slot = core.table[slot].next) {
    objects.push_back(core.Handle(slot));
  }
  return objects;
}

std::vector<GameObject> Dungeon::Objects() {
  DungeonCore& core = Owned(*this);
  std::vector<GameObject> objects;
  objects.reserve(object_count());
  for (Slot slot = 0; slot < core.table.slot_count(); ++slot) {
    if (core.table.live(slot)) objects.push_back(core.Handle(slot));
  }
  return objects;
}

GameObject Dungeon::Cell(Position cell) {
  DungeonCore& core = Owned(*this);
  return cell.WithinLimits() ? core.Handle(CellObjectAt(core, cell)) : GameObject();
}

absl::StatusOr<GameObject> Dungeon::Spawn(std::string_view prototype, const Place& place) {
  DungeonCore& core = Owned(*this);
  RK_ASSIGN_OR_RETURN(const std::vector<Slot> slots, SpawnObjects(core, prototype, place, 1));
  return core.Handle(slots.front());
}

Veto Dungeon::Announce(Position cell, EventId id, const void* event) {
  if (!cell.WithinLimits()) return {};
  return Owned(*this).dispatcher.Ask(id, event, cell, cell);
}

absl::Status Dungeon::Broadcast(std::string_view topic, std::string_view body) {
  return Owned(*this).out_tray.Add(Mail{.topic = std::string(topic), .body = std::string(body)});
}

Veto Dungeon::FindBlocker(GameObject mover, Position cell) {
  const Savepoint read_only(*this);
  return Announce(cell, Blocks{mover, cell});
}

Date Dungeon::date() const {
  const DungeonCore& core = DungeonCore::Of(*this);
  return core.border.calendar().DateAt(core.now - core.border.realm_time().zero);
}

Random& Dungeon::random() { return Owned(*this).random_source; }

Savepoint::Savepoint(Dungeon& dungeon)
    : core_(Owned(dungeon)), mark_(core_.funnel.Open()), random_(core_.random_source) {}

Savepoint::~Savepoint() {
  core_.funnel.Close(mark_, keep_);
  if (!keep_) core_.random_source = random_;
}

}  // namespace realmkeep
